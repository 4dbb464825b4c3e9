package surrogate

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func checkClasses(g *graph.Graph) error {
	switch classes := g.Classes(); len(classes) {
	case 0:
		return spec.Invalidf("the graph has no labels; a classifier needs at least two classes")
	case 1:
		return spec.Invalidf("the graph has one class only, %q; a classifier needs at least two", classes[0])
	default:
		return nil
	}
}

// maxWeight is far above any trained weight, and keeps every product within float64.
const maxWeight = 1e30

// CheckWeights reports why weights cannot be a surrogate for g.
func CheckWeights(g *graph.Graph, weights *mat.Dense) error {
	if err := checkClasses(g); err != nil {
		return err
	}
	rows, columns := weights.Dims()
	if rows != g.Inputs() || columns != len(g.Classes()) {
		unit := "features"
		if g.Features().Columns == 0 {
			unit = "nodes, as it has no features,"
		}
		return spec.Invalidf("the surrogate's weights have shape %d x %d, but the graph needs %d x %d (%s x classes)",
			rows, columns, g.Inputs(), len(g.Classes()), unit)
	}
	for i := range rows {
		for k, x := range weights.RawRowView(i) {
			if !(math.Abs(x) <= maxWeight) {
				return spec.Invalidf("the surrogate's weight in row %d, column %d is %v; weights must be finite and within ±%g", i, k, x, maxWeight)
			}
		}
	}
	return nil
}
