package dataset_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"testing"

	"github.com/klauspost/compress/flate"

	"github.com/graphsiege/graphsiege/engine/dataset"
)

// withBomb adds an array of many equal bytes to an archive. Its checksum is 0, which means none.
func withBomb(base arrays, key, descr, shape string, fill byte, mebibytes int) []byte {
	header := npy[byte](descr, shape)
	deflate := func(data []byte) []byte {
		var packed bytes.Buffer
		w := must(flate.NewWriter(&packed, flate.BestCompression))
		must(w.Write(data))
		must(0, w.Flush())
		return packed.Bytes()
	}
	const lastBlock = "\x03\x00"
	packed := append(deflate(header), bytes.Repeat(deflate(bytes.Repeat([]byte{fill}, 1<<20)), mebibytes)...)
	packed = append(packed, lastBlock...)

	var file bytes.Buffer
	z := zip.NewWriter(&file)
	for key, array := range base {
		must(must(z.Create(key + ".npy")).Write(array))
	}
	must(must(z.CreateRaw(&zip.FileHeader{
		Name: key + ".npy", Method: zip.Deflate,
		CompressedSize64: uint64(len(packed)), UncompressedSize64: uint64(len(header) + mebibytes<<20),
	})).Write(packed))
	must(0, z.Close())
	return file.Bytes()
}

func TestBombsAreRefusedBeforeTheyAreUnpacked(t *testing.T) {
	const mebibytes, size = 256, 256 << 20
	long := fmt.Sprintf("(%d,)", size)
	for key, file := range map[string][]byte{
		"edges":       withBomb(nil, "edges", "|u1", fmt.Sprintf("(%d, 2)", size/2), 0, mebibytes),
		"adj_indices": withBomb(pathGraph(arrays{"adj_indptr": ints(0, 0, 0, size), "adj_indices": nil}), "adj_indices", "|u1", long, 0, mebibytes),
		"y":           withBomb(arrays{"edges": ints()}, "y", "|u1", long, 0, mebibytes),
		"node_ids":    withBomb(arrays{"edges": ints()}, "node_ids", "|S1", long, 'a', mebibytes),
		"adj_matrix":  withBomb(nil, "adj_matrix", "|O", "()", 0, mebibytes),
	} {
		t.Run(key, func(t *testing.T) { refuseCheaply(t, file, key+": the content unpacks to more than") })
	}
}

func TestHighlyCompressedDenseFeatures(t *testing.T) {
	const shape, mebibytes = "(3, 16777216)", 48
	t.Run("zeros take no memory", func(t *testing.T) {
		path := save(t, withBomb(pathGraph(), "x", "|u1", shape, 0, mebibytes))
		size := allocated(func() {
			g, _ := read(t, path, dataset.Options{})
			equal(t, "columns", g.Features().Columns, 1<<24)
		})
		equal(t, "allocated under 8 MiB", size < 8<<20, true)
	})
	t.Run("other numbers meet the limit", func(t *testing.T) {
		path := save(t, withBomb(pathGraph(), "x", "|u1", shape, 2, mebibytes))
		_, _, err := dataset.ReadGraph(path, dataset.Options{})
		wantInvalid(t, err, path, "x: the content unpacks to more than")
	})
}
