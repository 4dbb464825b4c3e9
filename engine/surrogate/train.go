package surrogate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// Training lowers the penalty along a path. Strengths are in units of the mean squared length of
// a training node's row of Â²X.
const (
	firstStrength = 1
	relaxation    = 4 // what each step divides the strength by
	longestPath   = 12
	blindPath     = 3 // the steps taken when there are no validation nodes
	// leastGain is the fall in mean validation loss that justifies a weaker penalty. Without it,
	// margins would grow without bound on classes that are easy to separate.
	leastGain = 0.01
)

// Train returns weights for [Apply]. They minimise the cross-entropy of the training nodes plus
// an L2 penalty, whose strength the validation nodes choose. Nodes without labels are skipped,
// and the labels of other nodes are never read.
//
// On one machine, the same graph and split give the same bits whatever the number of cores.
// Errors match [spec.ErrInvalid], or are those of ctx.
func Train(ctx context.Context, g *graph.Graph, split graph.Split) (*mat.Dense, error) {
	train, validation, err := labelledNodes(g, split)
	if err != nil {
		return nil, err
	}
	form, err := newForm(ctx, g, train, validation)
	if err != nil {
		return nil, err
	}
	point, err := followPath(ctx, newRegression(form, g, train, validation))
	if err != nil {
		return nil, err
	}
	table := form.weights(point)
	weights := mat.NewDense(inputs(g), len(g.Classes()), nil)
	for i := range inputs(g) {
		copy(weights.RawRowView(i), table.Row(int32(i)))
	}
	return weights, nil
}

// labelledNodes returns the nodes that training uses, or why there is nothing to learn from.
func labelledNodes(g *graph.Graph, split graph.Split) (train, validation []int32, err error) {
	if err := checkClasses(g); err != nil {
		return nil, nil, err
	}
	if _, err := g.WithSplit(split); err != nil {
		return nil, nil, err
	}
	train = Labelled(g, split.Nodes(graph.Train))
	if len(train) == 0 {
		return nil, nil, spec.Invalidf("the split has no training nodes with labels")
	}
	class := g.Label(train[0])
	if !slices.ContainsFunc(train, func(v int32) bool { return g.Label(v) != class }) {
		return nil, nil, spec.Invalidf("every training node has class %q; training needs at least two classes", g.Classes()[class])
	}
	return train, Labelled(g, split.Nodes(graph.Validation)), nil
}

// followPath returns the fit for the strength that the validation nodes choose.
func followPath(ctx context.Context, r *regression) ([]float64, error) {
	best := make([]float64, r.size())
	unit := r.meanSquaredRow()
	if unit <= 0 {
		return best, nil // no feature reaches a training node
	}
	solver := newLBFGS(r, r.size(), 1/(unit*float64(len(r.trainLabels))))
	strength := firstStrength * unit
	lastLoss, lastGain := math.Log(float64(r.classes)), 0.0
	for step := range longestPath {
		if err := solver.minimize(ctx, strength); err != nil {
			return nil, err
		}
		if len(r.validationLabels) > 0 {
			loss := r.validationLoss(solver.point)
			gain := lastLoss - loss
			// Small gains that still grow mean that the penalty is far too strong.
			if step > 0 && gain < leastGain && gain <= max(lastGain, 0) {
				break
			}
			lastLoss, lastGain = loss, gain
		} else if step == blindPath {
			break
		}
		copy(best, solver.point)
		strength /= relaxation
	}
	return best, nil
}
