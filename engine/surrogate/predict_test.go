package surrogate

import (
	"testing"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func TestPredictTakesTheFirstOfEquals(t *testing.T) {
	if got := Predict([]float64{-1, 2, 2}); got != 1 {
		t.Errorf("got class %d, want 1", got)
	}
}

func TestAccuracyCountsATieAsWrong(t *testing.T) {
	g := build(t, graph.Parts{Nodes: 4, Classes: []string{"a", "b"}, Labels: []int32{0, 1, 1, 1}})
	got := Accuracy(g, firstIndices(4), []float64{1, 0, -1, 2})
	if want := (spec.Accuracy{Nodes: 4, Correct: 0.5, Majority: 0.75}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
