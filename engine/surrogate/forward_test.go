package surrogate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestSumToMatchesTheDefinition(t *testing.T) {
	for layout, g := range randomGraphs(t, 150) {
		t.Run(layout, func(t *testing.T) {
			weights := randomWeights(g)
			m, logits := mustApply(t, g, weights), naiveLogits(g, weights)
			sum := make([]float64, m.P.Stride)
			for u := range int32(g.Nodes()) {
				m.SumTo(sum, u)
				want := make([]float64, len(sum)) // the padding stays zero
				floats.AddScaled(want[:len(g.Classes())], math.Sqrt(float64(g.Degree(u)+1)), logits.RawRowView(int(u)))
				if !floats.EqualApprox(sum, want, 1e-12) {
					t.Fatalf("node %d: got %v, want %v", u, sum, want)
				}
			}
		})
	}
}

func TestMarginsMatchTheDefinition(t *testing.T) {
	for layout, g := range randomGraphs(t, 150) {
		t.Run(layout, func(t *testing.T) {
			weights := randomWeights(g)
			logits, nodes := naiveLogits(g, weights), Labelled(g, firstIndices(g.Nodes()))
			for i, got := range mustApply(t, g, weights).Margins(nodes) {
				row, label := logits.RawRowView(int(nodes[i])), int(g.Label(nodes[i]))
				if want := row[label] - slices.Max(slices.Concat(row[:label], row[label+1:])); !(math.Abs(got-want) <= 1e-12) {
					t.Fatalf("node %d: got %v, want %v", nodes[i], got, want)
				}
			}
		})
	}
}
