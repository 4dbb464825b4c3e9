package surrogate

import (
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func wantInvalid(t *testing.T, err error, cause string) {
	t.Helper()
	if !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got error %v, want invalid input that says %q", err, cause)
	}
}

func TestBadWeightsAreRefused(t *testing.T) {
	dense, featureless := build(t, randomParts(1, 30, "dense")), build(t, randomParts(1, 30, "none"))
	with := func(x float64) *mat.Dense {
		weights := randomWeights(dense)
		weights.Set(4, 2, x)
		return weights
	}
	for name, c := range map[string]struct {
		graph   *graph.Graph
		weights *mat.Dense
		cause   string
	}{
		"transposed":      {dense, mat.NewDense(3, 19, nil), "shape 3 x 19, but the graph needs 19 x 3"},
		"a class too few": {dense, mat.NewDense(19, 2, nil), "shape 19 x 2"},
		"no features":     {featureless, mat.NewDense(19, 3, nil), "30 x 3 (nodes, as it has no features"},
		"no labels":       {build(t, graph.Parts{Nodes: 2}), mat.NewDense(2, 2, nil), "no labels"},
		"NaN":             {dense, with(math.NaN()), "row 4, column 2 is NaN"},
		"infinite":        {dense, with(math.Inf(-1)), "row 4, column 2 is -Inf"},
		"huge":            {dense, with(1e31), "row 4, column 2 is 1e+31"},
	} {
		t.Run(name, func(t *testing.T) {
			wantInvalid(t, CheckWeights(c.graph, c.weights), c.cause)
			_, err := Apply(c.graph, c.weights)
			wantInvalid(t, err, c.cause)
		})
	}
}
