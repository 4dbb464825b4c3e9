package dataset_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

var npzWriters = map[string]func(io.Writer, *graph.Graph) error{"DeepRobust": dataset.WriteNPZ, "PyG": dataset.WritePyG, "SciPy": dataset.WriteSciPy}

func fromParts(p graph.Parts) *graph.Graph {
	g, _, err := graph.Build(p)
	return must(g, err)
}

func TestNPZRoundTrip(t *testing.T) {
	sparse, _ := read(t, "testdata/sparse.npz", dataset.Options{})
	dense, _ := read(t, "testdata/dense.npz", dataset.Options{})
	for name, g := range map[string]*graph.Graph{
		"sparse, with a split":    sparse,
		"dense, with text labels": dense,
		"sparse without a zero":   fromParts(graph.Parts{Nodes: 1, Features: graph.Features{Columns: 1, Starts: []int64{0, 1}, Indices: []int32{0}, Values: []float32{2}}}),
		"one bare node":           fromParts(graph.Parts{Nodes: 1}),
		"binary, of many chunks":  must(generate.Graph(generate.Shape{Nodes: 20_000, Edges: 50_000, Classes: 12, Features: 90})),
		"named throughout": fromParts(graph.Parts{
			Nodes: 3, Starts: []int64{0, 1, 1, 1}, Ends: []int32{2}, IDs: []string{"007", "7.0", " é😀"},
			Labels: []int32{1, graph.NoLabel, 1}, Classes: []string{"NA", "-1", "007"},
			Features: graph.Features{Columns: 2, Values: []float32{0, 0, 0, 0, 0, 2}}, FeatureNames: []string{"", "age"},
			Attributes: []graph.Attribute{{Name: "z/y.npy", Values: []string{"", "", ""}}, {Name: "node_names", Values: []string{"a\n", "", "c"}}},
		}),
	} {
		for layout, write := range npzWriters {
			t.Run(name+" as "+layout, func(t *testing.T) {
				file := exported(write, g)
				back, report := read(t, save(t, file), dataset.Options{})
				equal(t, "notes", strings.Join(report.Notes(), " "), "")
				equal(t, "same file again", bytes.Equal(exported(write, back), file), true)
				equal(t, "same edges and ids", neighbors(back)+column(back, back.ID) == neighbors(g)+column(g, g.ID), true)
				equal(t, "same graph", layout == "SciPy" || bytes.Equal(nativeBytes(back), nativeBytes(g)), true)
			})
		}
	}
}

func TestDenseFeaturesAreCSRUnlessTheGraphIsLarge(t *testing.T) {
	for nodes, key := range map[int]string{10: "attr_data.npy", 500_001: "attr_matrix.npy"} {
		file := npzBytes(fromParts(graph.Parts{Nodes: nodes, Features: graph.Features{Columns: 1, Values: slices.Repeat([]float32{2}, nodes)}}))
		members := must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File
		equal(t, "last array", members[len(members)-1].Name, key)
	}
}

func TestWritePyGRefusesAHugeDenseMatrix(t *testing.T) {
	g := fromParts(graph.Parts{Nodes: 2, Features: graph.Features{Columns: 2e9, Starts: make([]int64, 3)}})
	if err := dataset.WritePyG(io.Discard, g); !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), "2 by 2000000000") {
		t.Errorf("error = %v, want ErrInvalid with the size", err)
	}
}

func TestNPZWritersReturnTheWritersError(t *testing.T) {
	for _, nodes := range []int{1, 100_000} {
		g := must(generate.Graph(generate.Shape{Nodes: nodes, Classes: 1}))
		for layout, write := range npzWriters {
			closed, w := io.Pipe()
			must(0, closed.Close())
			if err := write(w, g); !errors.Is(err, io.ErrClosedPipe) {
				t.Errorf("%s, %d nodes: error = %v, want %v", layout, nodes, err, io.ErrClosedPipe)
			}
		}
	}
}
