package surrogate

import (
	"testing"

	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/graph"
)

// benchmarkGraphs runs bench on the public graphs and on large generated ones.
func benchmarkGraphs(b *testing.B, bench func(b *testing.B, g *graph.Graph)) {
	b.Helper()
	for _, public := range publicGraphs {
		b.Run(public.name, func(b *testing.B) { bench(b, readPublicGraph(b, public.name)) })
	}
	for _, generated := range []struct {
		name  string
		shape generate.Shape
	}{
		{"35k-wide", generate.Shape{Nodes: 35_000, Edges: 250_000, Classes: 5, Features: 8000}},
		{"169k-dense", generate.Shape{Nodes: 169_343, Edges: 1_140_000, Classes: 40, Features: 128, Dense: true}},
		{"169k-featureless", generate.Shape{Nodes: 169_343, Edges: 1_140_000, Classes: 40}},
		{"1M-dense", generate.Shape{Nodes: 1_000_000, Edges: 10_000_000, Classes: 16, Features: 32, Dense: true}},
	} {
		b.Run(generated.name, func(b *testing.B) {
			generated.shape.Homophily = generate.DefaultHomophily
			g, err := generate.Graph(generated.shape)
			if err != nil {
				b.Fatal(err)
			}
			bench(b, g)
		})
	}
}

func BenchmarkTrain(b *testing.B) {
	benchmarkGraphs(b, func(b *testing.B, g *graph.Graph) {
		b.Helper()
		b.ReportAllocs()
		split := g.Split(0)
		for b.Loop() {
			mustTrain(b, g, split)
		}
	})
}

func BenchmarkApply(b *testing.B) {
	benchmarkGraphs(b, func(b *testing.B, g *graph.Graph) {
		b.Helper()
		weights := randomWeights(g)
		for b.Loop() {
			mustApply(b, g, weights)
		}
	})
}
