package surrogate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// forEachForm runs test on every form that suits every layout of features.
func forEachForm(t *testing.T, test func(t *testing.T, g *graph.Graph, r *regression, train, validation []int32)) {
	t.Helper()
	forEachLayout(t, 400, func(t *testing.T, g *graph.Graph) {
		train, validation, err := labelledNodes(g, g.Split(0))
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
			t.Run(name, func(t *testing.T) { test(t, g, newRegression(f, g, train, validation), train, validation) })
		}
	})
}

func TestFormsGiveTheLogitsOfTheirWeights(t *testing.T) {
	forEachForm(t, func(t *testing.T, g *graph.Graph, r *regression, train, validation []int32) {
		point := r.randomPoint(1)
		table := r.weights(point)
		want := naiveLogits(g, mat.NewDense(inputs(g), table.Stride, table.Data))
		got := slices.Clone(r.trainLogits(point).Data)
		got = append(got, r.validationLogits(point).Data...)
		for i, v := range slices.Concat(train, validation) {
			if row := got[i*table.Stride:][:table.Stride]; !floats.EqualApprox(row, want.RawRowView(int(v)), 1e-10) {
				t.Fatalf("node %d: got %v, want %v", v, row, want.RawRowView(int(v)))
			}
		}
	})
}

func TestPullBackIsTheTransposeOfTrainLogits(t *testing.T) {
	forEachForm(t, func(t *testing.T, _ *graph.Graph, r *regression, _, _ []int32) {
		point, pulled := r.randomPoint(1), make([]float64, r.size())
		r.loss(r.randomPoint(2)) // any residuals will do
		r.pullBack(pulled, r.residuals)
		want := floats.Dot(r.residuals.Data, r.trainLogits(point).Data)
		for _, got := range []float64{r.dot(pulled, point), r.dot(point, pulled)} {
			if !(math.Abs(got-want) <= 1e-9) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	})
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	forEachForm(t, func(t *testing.T, _ *graph.Graph, r *regression, _, _ []int32) {
		point, gradient := r.randomPoint(0), make([]float64, r.size())
		r.loss(point)
		r.gradientTo(gradient)
		for seed := range uint64(10) {
			const h = 1e-6
			direction := r.randomPoint(1 + seed)
			lossAt := func(distance float64) float64 {
				return r.loss(floats.AddScaledTo(make([]float64, r.size()), point, distance, direction))
			}
			got, want := r.dot(gradient, direction), (lossAt(h)-lossAt(-h))/(2*h)
			if !(math.Abs(got-want) <= 1e-6*(1+math.Abs(want))) {
				t.Errorf("direction %d: the slope is %v, want %v", seed, got, want)
			}
		}
	})
}
