package surrogate

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// Train returns weights for [Apply]. They minimise the cross-entropy of the training nodes plus
// an L2 penalty, whose strength the validation nodes choose, as they do the scale of the logits.
// Nodes without labels are skipped, and the labels of test nodes are never read.
//
// On one machine, the same graph and split give the same bits whatever the number of cores.
// Errors match [spec.ErrInvalid], or are those of ctx.
func Train(ctx context.Context, g *graph.Graph, split graph.Split) (*mat.Dense, error) {
	train, validation, err := TrainingNodes(g, split)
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
	weights := mat.NewDense(g.Inputs(), len(g.Classes()), nil)
	for i := range g.Inputs() {
		copy(weights.RawRowView(i), table.Row(int32(i)))
	}
	if err := CheckWeights(g, weights); err != nil {
		return nil, fmt.Errorf("the features are too small to train on: %w", err)
	}
	return weights, nil
}

// TrainingNodes returns the nodes that training uses, or why there is nothing to learn from.
func TrainingNodes(g *graph.Graph, split graph.Split) (train, validation []int32, err error) {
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
