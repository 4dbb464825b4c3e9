package dataset_test

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/graph"
)

func TestWriteNPZRoundTrip(t *testing.T) {
	sparse, _ := read(t, "testdata/sparse.npz", dataset.Options{})
	dense, _ := read(t, "testdata/dense.npz", dataset.Options{})
	lone, _, _ := graph.Build(graph.Parts{Nodes: 1})
	padded, _, _ := graph.Build(graph.Parts{Nodes: 2, Labels: []int32{1, 0}, Classes: []string{"007", "8"}})
	for name, g := range map[string]*graph.Graph{
		"sparse, with a split":    sparse,
		"dense, with text labels": dense,
		"one bare node":           lone,
		"text that looks numeric": padded,
		"binary, of many chunks":  must(generate.Graph(generate.Shape{Nodes: 20_000, Edges: 50_000, Classes: 12, Features: 90})),
	} {
		t.Run(name, func(t *testing.T) {
			file := npzBytes(g)
			back, report := read(t, save(t, file), dataset.Options{})
			equal(t, "report", len(report.Notes()), 0)
			equal(t, "same graph", bytes.Equal(nativeBytes(back), nativeBytes(g)), true)
			equal(t, "same file again", bytes.Equal(npzBytes(back), file), true)
		})
	}
}

func TestWriteNPZReturnsTheWritersError(t *testing.T) {
	for _, nodes := range []int{1, 100_000} {
		closed, w := io.Pipe()
		must(0, closed.Close())
		err := dataset.WriteNPZ(w, must(generate.Graph(generate.Shape{Nodes: nodes, Classes: 1})))
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%d nodes: error = %v, want %v", nodes, err, io.ErrClosedPipe)
		}
	}
}
