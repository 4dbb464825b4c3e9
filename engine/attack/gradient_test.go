package attack_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/attack"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// A denseProblem is the surrogate with dense matrices, differentiated by finite differences.
type denseProblem struct {
	a, x, w       *mat.Dense
	target, label int
	raised        func(probability float64) float64
}

func newDenseProblem(g *graph.Graph, w *mat.Dense, target int32) denseProblem {
	p := denseProblem{a: mat.NewDense(g.Nodes(), g.Nodes(), nil), x: mat.NewDense(g.Nodes(), g.Features().Columns, nil), w: w, target: int(target), label: int(g.Label(target))}
	for _, v := range g.EveryNode() {
		for _, u := range g.Neighbors(v) {
			p.a.Set(int(v), int(u), 1)
		}
		own, _ := g.Features().Row(v)
		for _, i := range own {
			p.x.Set(int(v), int(i), 1)
		}
	}
	return p
}

func (p denseProblem) objective() float64 {
	n, _ := p.a.Dims()
	roots := make([]float64, n)
	for v := range roots {
		roots[v] = 1 / math.Sqrt(1+floats.Sum(p.a.RawRowView(v))-p.a.At(v, v))
	}
	var normalized, z mat.Dense
	normalized.Apply(func(i, j int, w float64) float64 {
		if i == j {
			w = 1
		}
		return w * roots[i] * roots[j]
	}, p.a)
	z.Product(normalized.Slice(p.target, p.target+1, 0, n), &normalized, p.x, p.w)
	return p.raised(math.Exp(z.At(0, p.label) - floats.LogSumExp(z.RawRowView(0))))
}

// score averages the slope of flipping an entry of the target's row over the last steps of a path.
func (p denseProblem) score(edge bool, other, steps, of int) (sum float64) {
	matrix := &p.x
	if edge {
		matrix = &p.a
	}
	clean := *matrix
	start := 1 - clean.At(p.target, other) // of every entry
	for step := of - steps + 1; step <= of; step++ {
		at := func(nudge float64) float64 {
			*matrix = new(mat.Dense)
			(*matrix).Apply(func(i, j int, m float64) float64 {
				m = start + (m-start)*float64(step)/float64(of)
				if i == p.target && j == other || edge && j == p.target && i == other {
					m += nudge
				}
				return m
			}, clean)
			return p.objective()
		}
		sum += (at(1e-5) - at(-1e-5)) / 2e-5 * (2*start - 1)
	}
	return sum
}

func TestGradientMethodsTakeTheBestScoreOfTheDefinition(t *testing.T) {
	t.Parallel()
	g := connected(30)
	weights := must(surrogate.Train(t.Context(), g, g.Split(0)))
	parts := attack.Parts{Tables: must(nettack.NewTables(g, weights))}
	loss, lessProbable := func(p float64) float64 { return -math.Log(p) }, func(p float64) float64 { return -p }
	for method, c := range map[spec.Method]struct {
		raised func(float64) float64
		steps  int
	}{spec.FGA: {loss, 1}, spec.IGFGSM: {loss, 20}, spec.IGJSMA: {lessProbable, 20}} {
		for i, only := range []spec.Direction{spec.AddOrRemove, spec.AddOnly, spec.RemoveOnly, spec.AddOrRemove, spec.AddOnly} {
			target, edges := int32(3+i), i < 3
			s := spec.Spec{Method: method, Only: only, Budget: spec.Budget{Flips: 1}}
			if !edges {
				s.Perturb, s.CooccurrenceTest.Use = spec.Features, spec.Off
			}
			p := newDenseProblem(g, weights, target)
			p.raised = c.raised
			row := map[bool]*mat.Dense{true: p.a, false: p.x}[edges].RawRowView(p.target)
			scores := make([]float64, len(row))
			for other, present := range row {
				isolates := edges && present == 1 && min(g.Degree(target), g.Degree(int32(other))) == 1
				if (!edges || other != p.target) && !isolates && only != []spec.Direction{spec.RemoveOnly, spec.AddOnly}[int(present)] {
					scores[other] = p.score(edges, other, c.steps, 20)
				}
			}
			moves, best := run(t, parts, s, target).Query.Moves, floats.Max(scores)
			if (len(moves) > 0) != (best > 0) || len(moves) > 0 && scores[moves[0].Other()] < best*(1-1e-4) {
				t.Errorf("%v, %+v: the moves are %x, and the scores %.4g", method, s, moves, scores)
			}
		}
	}
}

func TestSaturatedSoftmaxStillHasAGradient(t *testing.T) {
	t.Parallel()
	g := connected(150)
	weights := must(surrogate.Train(t.Context(), g, g.Split(0)))
	weights.Scale(1000, weights)
	parts := attack.Parts{Tables: must(nettack.NewTables(g, weights))}
	r := run(t, parts, spec.Spec{Method: spec.FGA}, must(must(nettack.NewProblem(parts.Tables, spec.Spec{})).Targets())[0]).Result
	if r.MarginBefore < 1000 || r.Status != spec.Broken {
		t.Errorf("the margin went from %v to %v, and the attack stopped for %v", r.MarginBefore, r.MarginAfter, r.Stop)
	}
}
