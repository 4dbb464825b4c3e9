package dataset_test

import (
	"io"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func denseGraph(nodes int) *graph.Graph {
	return must(generate.Graph(generate.Shape{
		Nodes: nodes, Edges: 10 * nodes, Classes: 16, Features: 32, Dense: true, Homophily: generate.DefaultHomophily,
	}))
}

func TestReadingAllocatesLittleMoreThanTheGraph(t *testing.T) {
	g := must(generate.Graph(generate.Shape{Nodes: 100_000, Edges: 1_000_000, Classes: 16, Features: 100}))
	path := save(t, npzBytes(g))
	if got, size := allocated(func() { read(t, path, dataset.Options{}) }), uint64(g.Encode().Size()); got > size+size/4 {
		t.Errorf("allocated %d bytes for a graph of %d", got, size)
	}
}

func benchmarkRead(b *testing.B, path string, opts dataset.Options) {
	b.Helper()
	b.ReportAllocs()
	for b.Loop() {
		read(b, path, opts)
	}
}

func BenchmarkReadCora(b *testing.B) {
	benchmarkRead(b, sharedtest.Path(b, "data/graphs/cora.npz"), dataset.Options{LargestComponent: true})
}

func BenchmarkReadPickled(b *testing.B) {
	benchmarkRead(b, sharedtest.Path(b, "data/graphs/coauthor_phy.npz"), dataset.Options{})
}

func BenchmarkMillionNodes(b *testing.B) {
	g := denseGraph(1_000_000)
	b.Run("read npz", func(b *testing.B) { benchmarkRead(b, save(b, npzBytes(g)), dataset.Options{}) })
	b.Run("read native", func(b *testing.B) { benchmarkRead(b, save(b, nativeBytes(g)), dataset.Options{}) })
	b.Run("write npz", func(b *testing.B) {
		for b.Loop() {
			must(0, dataset.WriteNPZ(io.Discard, g))
		}
	})
}
