package surrogate

import (
	"slices"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

// publicGraphs gives the test accuracy of the same model trained in PyTorch.
var publicGraphs = []struct {
	name     string
	accuracy float64
}{{"cora", 0.836}, {"citeseer", 0.720}, {"cora_ml", 0.854}, {"polblogs", 0.958}}

func readPublicGraph(tb testing.TB, name string) *graph.Graph {
	tb.Helper()
	g, _, err := dataset.ReadGraph(sharedtest.Path(tb, "data/graphs/"+name+".npz"), dataset.Options{
		LargestComponent: true,
		SplitFile:        sharedtest.Path(tb, "data/splits/"+name+"_prognn_splits.json"),
	})
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func TestAccuracyOnPublicGraphs(t *testing.T) {
	for _, public := range publicGraphs {
		t.Run(public.name, func(t *testing.T) {
			g := readPublicGraph(t, public.name)
			accuracy, margins := score(t, g, g.Split(0))
			slices.Sort(margins)
			median := margins[len(margins)/2]
			t.Logf("test accuracy %.3f, median margin %.2f", accuracy, median)
			if accuracy < public.accuracy-0.02 {
				t.Errorf("test accuracy is %.3f, want within 0.02 of %.3f", accuracy, public.accuracy)
			}
			if median < 1 || median > 6 {
				t.Errorf("the median margin is %.2f, want a few units, like a trained GCN's", median)
			}
		})
	}
}
