package surrogate

import (
	"testing"

	"github.com/graphsiege/graphsiege/engine/graph"
)

func TestTrainLearnsFromEveryLayout(t *testing.T) {
	forEachLayout(t, 1500, func(t *testing.T, g *graph.Graph) {
		if accuracy, _ := score(t, g, g.Split(0)); accuracy < 0.7 {
			t.Errorf("test accuracy is %.3f, want at least 0.7", accuracy)
		}
	})
}
