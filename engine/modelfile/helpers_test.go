package modelfile_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func readGraph(t *testing.T, path string) *graph.Graph {
	t.Helper()
	g, _, err := dataset.ReadGraph(path, dataset.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func checkRefusal(t *testing.T, err error, words ...string) {
	t.Helper()
	if !errors.Is(err, spec.ErrInvalid) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("error = %v, want one line that matches ErrInvalid", err)
	}
	for _, want := range words {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

// checkLogits compares the model's logits with rows that stand end to end.
func checkLogits(t *testing.T, m *model.Model, g *graph.Graph, want []float64) {
	t.Helper()
	applied, err := m.Apply(g)
	if err != nil {
		t.Fatal(err)
	}
	got := applied.Logits().Values()
	if len(got) != len(want) {
		t.Fatalf("%v gives %d logits, want %d", m, len(got), len(want))
	}
	for i, x := range got {
		if !(math.Abs(float64(x)-want[i]) <= 1e-4) {
			t.Fatalf("%v gives node %d the logit %v, want %v", m, i/m.Outputs(), x, want[i])
		}
	}
}

func checkRoundTrip(t *testing.T, m *model.Model) {
	t.Helper()
	data := modelfile.Encode(m)
	got, err := modelfile.Decode(data, modelfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(modelfile.Encode(got), data) {
		t.Error("the model encodes to other bytes the second time")
	}
	clear(data) // the model must not depend on it
	if !reflect.DeepEqual(got, m) {
		t.Errorf("wrote %#v, but read %#v", *m, *got)
	}
}
