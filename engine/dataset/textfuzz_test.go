package dataset_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// checkOutcome wants an error in good form, or a graph that passes every check of the native format.
func checkOutcome(t *testing.T, g *graph.Graph, err error) {
	t.Helper()
	if err == nil {
		equal(t, "graph after a round trip", must(graph.Decode(nativeBytes(g))).Info(), g.Info())
	} else if !errors.Is(err, spec.ErrInvalid) || strings.Contains(err.Error(), "\n") {
		t.Errorf("error = %q, want an ErrInvalid of one line", err)
	}
}

func fuzzGraphFile(f *testing.F, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		g, _, err := dataset.DecodeGraph(file, dataset.Options{})
		checkOutcome(t, g, err)
	})
}

func FuzzEdgeList(f *testing.F) {
	fuzzGraphFile(f, friendships, "Title\n# a b\n1.0\t2e+00\r\n2 3 {}\n", ",0,1\n0,\"a\"\"\",b\n", "from;to;weight\n1;2;0,5\n2;3;0\n")
}

func FuzzGML(f *testing.F)          { fuzzGraphFile(f, gml) }
func FuzzGraphML(f *testing.F)      { fuzzGraphFile(f, graphML) }
func FuzzMatrixMarket(f *testing.F) { fuzzGraphFile(f, matrixMarket) }
func FuzzParquet(f *testing.F) {
	fuzzGraphFile(f, parquetOf(parquetEdges), parquetOf(parquetEdges, parquet.Compression(&parquet.Lz4Raw), parquet.DataPageVersion(1)))
}

// fuzzNodeFile reads a file beside a sound edge list.
func fuzzNodeFile(f *testing.F, options func(path string) dataset.Options, seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	path := save(f, nil)
	f.Fuzz(func(t *testing.T, file []byte) {
		must(0, os.WriteFile(path, file, 0o600))
		g, _, err := dataset.DecodeGraph([]byte("0,1\n"), options(path))
		checkOutcome(t, g, err)
	})
}

func FuzzNodeTable(f *testing.F) {
	fuzzNodeFile(f, func(path string) dataset.Options { return dataset.Options{NodesFile: path} },
		"id,x,city,split,label\n1,0.5,a,train,y\n0,True,a,test,\n2,3,b,,n\n", "0\t1,0,0,0,1,0,1\ta\n1\t0,0,0,1,1,0,1\tb\n",
		",feature:y,attribute:z,x(feature_amount:3),train_mask\n0,[1 2],a,\"1,2\",1\n1,[3 4],b,0,0\n")
}

func FuzzFeatureLists(f *testing.F) {
	fuzzNodeFile(f, func(path string) dataset.Options { return dataset.Options{FeaturesFile: path} }, `{"0": [1, 2.0], "x": ["3"]}`)
}
