package dataset_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/graphsiege/graphsiege/engine/dataset"
)

// test/api reads files that Arrow wrote.

func parquetOf[Row any](rows []Row, options ...parquet.WriterOption) string {
	var file bytes.Buffer
	must(0, parquet.Write(&file, rows, options...))
	return file.String()
}

type parquetEdge struct {
	Src float64 `parquet:"src"`
	Dst int64   `parquet:"dst"`
}

type parquetNode struct {
	ID     uint64    `parquet:"id"`
	Member bool      `parquet:"member"`
	Vector []float32 `parquet:"vector,list"`
	Tags   []string  `parquet:"tags,list"`
	Seen   time.Time `parquet:"seen,timestamp"`
	Price  int64     `parquet:"price,decimal(2:10)"`
	Label  *string   `parquet:"label,optional,dict"`
}

var (
	parquetEdges = []parquetEdge{{7, 1 << 40}, {3, 7}}
	parquetNodes = []parquetNode{
		{7, true, []float32{1, 2}, []string{"a", "b"}, time.Unix(0, 0), -150, new("x")},
		{1 << 40, false, []float32{0, 0.5}, nil, time.Unix(60, 0), 0, nil},
		{3, true, []float32{3, 4}, []string{"c"}, time.Unix(120, 0), 25, new("y")},
	}
)

func TestParquetTables(t *testing.T) {
	edges := parquetOf(parquetEdges, parquet.MaxRowsPerRowGroup(1))
	for _, file := range []string{edges, gzipped(edges)} {
		g, _ := read(t, saveText(t, file), dataset.Options{
			NodesFile:   saveText(t, parquetOf(parquetNodes, parquet.Compression(&parquet.Zstd))),
			NodeColumns: dataset.NodeColumns{Attributes: []string{"tags"}},
		})
		equal(t, "edges", edgesByID(g), "7-1099511627776 7-3")
		equal(t, "names of the features", featureNames(g), "member vector[0] vector[1] price")
		equal(t, "features", features(g)+" "+labels(g), "[1 1 2 -1.5] [0 0 0.5 0] [1 3 4 0.25] [x y] 0 -1 1")
		equal(t, "attributes", attributes(g), "tags: [a, b]  [c]; seen: 1970-01-01T00:00:00Z 1970-01-01T00:01:00Z 1970-01-01T00:02:00Z")
	}
}

func TestParquetRangeIndexOfPandas(t *testing.T) {
	type node struct{ Size float64 }
	reversed := parquet.KeyValueMetadata("pandas", `{"index_columns": [{"kind": "range", "name": null, "start": 2, "stop": -1, "step": -1}]}`)
	g, _ := read(t, saveText(t, "0,1\n1,2\n"), dataset.Options{NodesFile: saveText(t, parquetOf([]node{{2.5}, {1.5}, {0.5}}, reversed))})
	equal(t, "features", features(g), "[0.5] [1.5] [2.5]")
}

func TestBadParquet(t *testing.T) {
	sound := parquetOf(parquetEdges)
	type wide struct{ Src, Dst string }
	bomb := func(how encoding.Encoding) string {
		long := strings.Repeat("x", 1<<19)
		return parquetOf(slices.Repeat([]wide{{long, long}}, 200), parquet.Compression(&parquet.Zstd), parquet.SkipPageStatistics("Src"), parquet.SkipPageStatistics("Dst"),
			parquet.DefaultEncodingFor(parquet.ByteArray, how), parquet.SkipPageBounds("Src"), parquet.SkipPageBounds("Dst"))
	}
	for file, words := range map[string]string{
		sound[:len(sound)-9]: "damaged or truncated",
		"PAR1\x15\x02\x19\xfc\xff\xff\xff\xff\x07\x09\x00\x00\x00PAR1":                                "damaged or truncated", // a list of 2³¹ − 1 structs
		parquetOf([]struct{ List []bool }{{make([]bool, 5<<20)}}, parquet.Compression(&parquet.Zstd)): "unpacks to more than",
		bomb(&parquet.Plain):         "unpacks to more than",
		bomb(&parquet.RLEDictionary): "unpacks to more than",
	} {
		path := saveText(t, file)
		var err error
		if bytes := allocated(func() { _, _, err = dataset.ReadGraph(path, dataset.Options{}) }); bytes > 16<<20 {
			t.Errorf("%s: allocated %d MiB", words, bytes>>20)
		}
		wantInvalid(t, err, path, words)
	}
	path := saveText(t, parquetOf(append(parquetEdges[:2:2], parquetEdge{3, 9}), parquet.MaxRowsPerRowGroup(2)))
	_, _, err := dataset.ReadGraph(path, dataset.Options{NodesFile: saveText(t, parquetOf(parquetNodes))})
	wantInvalid(t, err, path, `row 3: an edge names node "9"`)
}

// Whatever the codec, a changed byte must not make the reader allocate without end.
func TestDamagedParquetPages(t *testing.T) {
	edges := slices.Repeat(parquetEdges, 20)
	for _, codec := range []compress.Codec{&parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Brotli, &parquet.Lz4Raw} {
		sound := []byte(parquetOf(edges, parquet.Compression(codec)))
		g, _, err := dataset.DecodeGraph(sound, dataset.Options{})
		if err != nil {
			t.Fatalf("%v: %v", codec, err)
		}
		equal(t, "edges", g.Edges(), 2)
		understated := false
		for i := range 150 {
			damaged := bytes.Clone(sound)
			damaged[i] ^= 0x04
			g, _, err := dataset.DecodeGraph(damaged, dataset.Options{})
			checkOutcome(t, g, err)
			understated = understated || err != nil && (strings.Contains(err.Error(), "more than its header says") || strings.Contains(err.Error(), "lz4"))
		}
		equal(t, codec.String()+" catches a page that understates its size", understated, true)
	}
}
