package surrogate

import (
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// Predict returns the class with the highest logit; of equals, the first.
func Predict(logits []float64) int32 {
	return int32(slices.Index(logits, slices.Max(logits)))
}

// Lead returns the logit of class minus the largest other logit.
func Lead(logits []float64, class int32) float64 {
	rival := math.Inf(-1)
	for c, z := range logits {
		if z > rival && int32(c) != class {
			rival = z
		}
	}
	return logits[class] - rival
}

// Margins returns the clean margin of each of the nodes, which must have labels.
func (m *Model) Margins(nodes []int32) []float64 {
	g := m.Graph
	margins := make([]float64, len(nodes))
	parallel.For(len(nodes), rowsPerTask, func(lo, hi int) {
		sum := make([]float64, m.P.Stride)
		for i, u := range nodes[lo:hi] {
			m.SumTo(sum, u)
			margins[lo+i] = Lead(sum[:len(g.Classes())], g.Label(u)) / math.Sqrt(float64(g.Degree(u)+1))
		}
	})
	return margins
}

// Labelled returns those of the nodes that have a label, reusing their slice.
func Labelled(g *graph.Graph, nodes []int32) []int32 {
	return slices.DeleteFunc(nodes, func(v int32) bool { return g.Label(v) == graph.NoLabel })
}

// Accuracy scores the margins of labelled nodes. A tie counts as wrong.
func Accuracy(g *graph.Graph, nodes []int32, margins []float64) spec.Accuracy {
	if len(nodes) == 0 {
		return spec.Accuracy{}
	}
	correct, members := 0, make([]int, len(g.Classes()))
	for i, v := range nodes {
		members[g.Label(v)]++
		if margins[i] > 0 {
			correct++
		}
	}
	n := float64(len(nodes))
	return spec.Accuracy{Nodes: len(nodes), Correct: float64(correct) / n, Majority: float64(slices.Max(members)) / n}
}
