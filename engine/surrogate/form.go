package surrogate

import (
	"context"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// A form lays weights out as a point: a vector that depends linearly on them. Below, F holds the
// training nodes' rows of Â²X, in units that the form chooses for the features. A table that a
// form returns is valid until its next call, and is not for writing.
type form interface {
	// size returns the length of a point.
	size() int
	// dot returns the inner product of the weights that two points stand for.
	dot(a, b []float64) float64
	// trainLogits returns FW, for the weights W that point stands for.
	trainLogits(point []float64) simd.Table
	// validationLogits is trainLogits for the validation nodes.
	validationLogits(point []float64) simd.Table
	// pullBack sets dst to the point that stands for Fᵀ · residuals.
	pullBack(dst []float64, residuals simd.Table)
	// weights returns the weights that point stands for, in the features' own units.
	weights(point []float64) simd.Table
}

// newForm stores F if it is about as small as the graph and takes few passes to compute, as is
// always so of dense features.
func newForm(ctx context.Context, g *graph.Graph, train, validation []int32) (form, error) {
	// The dual form passes over the graph about 64 times, with a column for each class.
	const dualPasses = 64
	x := g.Features()
	small := (len(train)+len(validation))*x.Columns <= 2*(entries(x)+2*g.Edges()+g.Nodes())
	if x.Dense() || x.Columns > 0 && small && x.Columns <= dualPasses*len(g.Classes()) {
		return newPrimal(ctx, g, train, validation)
	}
	return newDual(g, train, validation), nil
}
