package surrogate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// A problem is a regression with what it was made from.
type problem struct {
	*regression
	graph *graph.Graph
	nodes []int32 // training, then validation
}

// randomProblems pairs every layout of features with every form that suits it.
func randomProblems(t *testing.T) map[string]problem {
	t.Helper()
	problems := map[string]problem{}
	for layout, g := range randomGraphs(t, 400) {
		train, validation, err := TrainingNodes(g, g.Split(0))
		if err != nil {
			t.Fatal(err)
		}
		forms := map[string]form{}
		if !g.Features().Dense() {
			forms["dual"] = newDual(g, train, validation)
		}
		if g.Features().Columns > 0 {
			if forms["primal"], err = newPrimal(t.Context(), g, train, validation); err != nil {
				t.Fatal(err)
			}
		}
		for name, f := range forms {
			problems[layout+"/"+name] = problem{newRegression(f, g, train, validation), g, slices.Concat(train, validation)}
		}
	}
	return problems
}

func TestFormsGiveTheLogitsOfTheirWeights(t *testing.T) {
	for name, p := range randomProblems(t) {
		t.Run(name, func(t *testing.T) {
			point := p.randomPoint(1)
			table := p.weights(point)
			want := naiveLogits(p.graph, mat.NewDense(p.graph.Inputs(), table.Stride, table.Data))
			got := slices.Clone(p.trainLogits(point).Data)
			got = append(got, p.validationLogits(point).Data...)
			for i, v := range p.nodes {
				if row := got[i*table.Stride:][:table.Stride]; !floats.EqualApprox(row, want.RawRowView(int(v)), 1e-10) {
					t.Fatalf("node %d: got %v, want %v", v, row, want.RawRowView(int(v)))
				}
			}
		})
	}
}

func TestPullBackIsTheTransposeOfTrainLogits(t *testing.T) {
	for name, p := range randomProblems(t) {
		t.Run(name, func(t *testing.T) {
			point, pulled := p.randomPoint(1), make([]float64, p.size())
			p.loss(p.randomPoint(2)) // any residuals will do
			p.pullBack(pulled, p.residuals)
			want := floats.Dot(p.residuals.Data, p.trainLogits(point).Data)
			for _, got := range []float64{p.dot(pulled, point), p.dot(point, pulled)} {
				if !(math.Abs(got-want) <= 1e-9) {
					t.Errorf("got %v, want %v", got, want)
				}
			}
		})
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	for name, p := range randomProblems(t) {
		t.Run(name, func(t *testing.T) {
			point, gradient := p.randomPoint(0), make([]float64, p.size())
			p.loss(point)
			p.gradientTo(gradient)
			for seed := range uint64(10) {
				const h = 1e-6
				direction := p.randomPoint(1 + seed)
				lossAt := func(distance float64) float64 {
					return p.loss(floats.AddScaledTo(make([]float64, p.size()), point, distance, direction))
				}
				got, want := p.dot(gradient, direction), (lossAt(h)-lossAt(-h))/(2*h)
				if !(math.Abs(got-want) <= 1e-6*(1+math.Abs(want))) {
					t.Errorf("direction %d: the slope is %v, want %v", seed, got, want)
				}
			}
		})
	}
}
