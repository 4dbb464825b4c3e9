package gfattack

import (
	"testing"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// benchmarkGraphs runs bench on the public graphs and on a generated one at the limit.
func benchmarkGraphs(b *testing.B, bench func(b *testing.B, g *graph.Graph)) {
	b.Helper()
	for _, name := range []string{"cora", "citeseer", "polblogs", "coauthor_phy"} {
		b.Run(name, func(b *testing.B) { bench(b, publicGraph(b, name)) })
	}
	b.Run("limit", func(b *testing.B) { bench(b, generated(b, MaxNodes, 5*MaxNodes)) })
}

func BenchmarkNew(b *testing.B) {
	benchmarkGraphs(b, func(b *testing.B, g *graph.Graph) {
		b.Helper()
		b.ReportAllocs()
		for b.Loop() {
			mustNew(b, g)
		}
	})
}

func BenchmarkScoresTo(b *testing.B) {
	benchmarkGraphs(b, func(b *testing.B, g *graph.Graph) {
		b.Helper()
		s, scores := mustNew(b, g), make([]float64, g.Nodes())
		for a := 0; b.Loop(); a++ {
			s.ScoresTo(scores, int32(a%g.Nodes()))
		}
	})
}
