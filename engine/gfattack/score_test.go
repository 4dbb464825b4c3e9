package gfattack

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// randomGraph is dense enough that no eigenvalue repeats.
func randomGraph(t *testing.T, nodes int) *graph.Graph {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	return joining(t, nodes, func(_, _ int32) bool { return random.IntN(nodes) < 12 })
}

func directionOf(g *graph.Graph, a, b int32) direction {
	if g.HasEdge(a, b) {
		return removing
	}
	return adding
}

// A whole flip moves an eigenvalue about as far as its neighbour, so the estimate is rough. For a
// small part of a flip it must be nearly exact.
func TestEstimateFollowsTrueEigenvalues(t *testing.T) {
	g := randomGraph(t, 30)
	s := mustNew(t, g)
	for part, allowed := range map[direction]float64{1: 0.8, 1e-4: 1e-3} {
		var missed, moved float64
		for b := int32(1); b < 30; b++ {
			w, flipped := part*directionOf(g, 0, b), withLoops(g)
			flipped.SetSym(0, int(b), flipped.At(0, int(b))+float64(w))
			truth, _ := densePairs(t, flipped)
			for i, term := range s.terms(0, w) {
				estimate := math.Pow(term.response(s.vectors.Row(b)[i]), 0.25) - 1
				missed += math.Abs(estimate - truth[i])
				moved += math.Abs(s.values[i] - truth[i])
			}
		}
		if !(missed < allowed*moved) {
			t.Errorf("flips of weight %v move the eigenvalues by %.3g, and the estimate is off by %.3g", part, moved, missed)
		}
	}
}

func TestScoresFollowTheDefinition(t *testing.T) {
	for name, c := range map[string]struct {
		nodes    int
		features graph.Features
		sums     []float64
	}{
		"no features":          {nodes: 60},
		"part of the spectrum": {nodes: 400},
		"dense":                {4, graph.Features{Columns: 2, Values: []float32{1, 2, -3, 0.5, 0, 0, 4, 1}}, []float64{3, -2.5, 0, 5}},
		"sparse":               {4, graph.Features{Columns: 3, Starts: []int64{0, 2, 2, 3, 3}, Indices: []int32{0, 2, 1}, Values: []float32{2, 3, -1}}, []float64{5, 0, -1, 0}},
		"binary":               {4, graph.Features{Columns: 3, Starts: []int64{0, 2, 2, 3, 3}, Indices: []int32{0, 2, 1}}, []float64{2, 0, 1, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			g := build(t, graph.Parts{Nodes: 4, Arcs: []int32{0, 1, 1, 2, 2, 3}, Features: c.features})
			if c.sums == nil {
				g, c.sums = randomGraph(t, c.nodes), slices.Repeat([]float64{1}, c.nodes)
			}
			s, want, got := mustNew(t, g), definition(t, g, c.sums), make([]float64, c.nodes)
			for a := range int32(4) {
				s.ScoresTo(got, a)
				for b := range int32(c.nodes) {
					if score := want(a, b); a != b && !(math.Abs(got[b]-score) <= 1e-5*score) {
						t.Fatalf("(%d, %d) scores %v, want %v", a, b, got[b], score)
					}
				}
			}
		})
	}
}

// definition scores flips as the authors do, from the whole spectrum and with a sort.
func definition(t *testing.T, g *graph.Graph, x []float64) func(a, b int32) float64 {
	t.Helper()
	values, u := densePairs(t, withLoops(g))
	var projections mat.VecDense
	projections.MulVec(u.T(), mat.NewVecDense(len(x), x))
	return func(a, b int32) float64 {
		responses, order := make([]float64, len(values)), make([]int, len(values))
		for i, value := range values {
			ua, ub := u.At(int(a), i), u.At(int(b), i)
			responses[i] = math.Pow(value+float64(directionOf(g, a, b))*(2*ua*ub-value*(ua*ua+ub*ub))+1, 4)
		}
		floats.Argsort(responses, order)
		lowest := min(128, len(values)/2)
		var energy float64
		for _, i := range order[:lowest] {
			energy += math.Pow(projections.AtVec(i), 2)
		}
		return floats.Sum(responses[:lowest]) * energy
	}
}
