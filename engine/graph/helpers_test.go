package graph_test

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

type arc struct{ u, v int32 }

func (a arc) reversed() arc { return arc{a.v, a.u} }

func arcsOf(list ...arc) (ends []int32) {
	for _, a := range list {
		ends = append(ends, a.u, a.v)
	}
	return ends
}

// An arcSet is the naive graph that the real one is held against.
type arcSet map[arc]bool

func arcSetOf(g *graph.Graph) arcSet {
	set := arcSet{}
	for u := range int32(g.Nodes()) {
		for _, v := range g.Neighbors(u) {
			set[arc{u, v}] = true
		}
	}
	return set
}

func (s arcSet) arcs() []int32 { return arcsOf(slices.Collect(maps.Keys(s))...) }

func drawArcs(t *rapid.T, nodes int) []arc {
	node := rapid.Int32Range(0, int32(nodes-1))
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) arc {
		return arc{node.Draw(t, "u"), node.Draw(t, "v")}
	}), 0, 80).Draw(t, "arcs")
}

// drawGraph returns a small graph in which each optional part may be absent.
func drawGraph(t *rapid.T) *graph.Graph {
	n := rapid.IntRange(1, 20).Draw(t, "nodes")
	p := graph.Parts{Nodes: n, Arcs: arcsOf(drawArcs(t, n)...), Features: drawFeatures(t, n)}
	if rapid.Bool().Draw(t, "named") {
		p.IDs = rapid.SliceOfNDistinct(rapid.StringN(1, 4, -1), n, n, rapid.ID).Draw(t, "ids")
	}
	if classes := rapid.Int32Range(0, 4).Draw(t, "classes"); classes > 0 {
		p.Labels = rapid.SliceOfN(rapid.Int32Range(graph.NoLabel, classes-1), n, n).Draw(t, "labels")
		for c := range int(classes) {
			p.Classes = append(p.Classes, "class "+strconv.Itoa(c))
		}
	}
	if rapid.Bool().Draw(t, "split") {
		p.Split = rapid.SliceOfN(rapid.SampledFrom([]graph.Role{graph.Unused, graph.Train, graph.Validation, graph.Test}), n, n).Draw(t, "roles")
	}
	return build(t, p)
}

func drawFeatures(t *rapid.T, nodes int) graph.Features {
	columns := rapid.IntRange(0, 3).Draw(t, "columns")
	palette := []float32{0, 1, -2.5}[:rapid.IntRange(1, 3).Draw(t, "distinct values")]
	values := rapid.SliceOfN(rapid.SampledFrom(palette), nodes*columns, nodes*columns).Draw(t, "values")
	if columns == 0 || rapid.Bool().Draw(t, "dense") {
		return graph.Features{Columns: columns, Values: values}
	}
	f := graph.Features{Columns: columns, Starts: []int64{0}}
	for row := range slices.Chunk(values, columns) {
		for i, x := range row {
			if x != 0 {
				f.Indices, f.Values = append(f.Indices, int32(i)), append(f.Values, x)
			}
		}
		f.Starts = append(f.Starts, int64(len(f.Indices)))
	}
	return f
}

func build(t rapid.TB, p graph.Parts) *graph.Graph {
	t.Helper()
	g, _, err := graph.Build(p)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func encode(t rapid.TB, g *graph.Graph) []byte {
	t.Helper()
	data, err := io.ReadAll(g.Encode())
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// A node is all that a graph says of one node, in terms that do not depend on indices or layout.
type node struct {
	ID        string
	Neighbors []string
	Features  map[int32]float32 // those that are not zero
	Class     string
	Role      graph.Role
}

func describe(g *graph.Graph) []node {
	nodes := make([]node, g.Nodes())
	for v := range int32(g.Nodes()) {
		n := node{ID: g.ID(v), Features: featuresOf(g, v)}
		for _, w := range g.Neighbors(v) {
			n.Neighbors = append(n.Neighbors, g.ID(w))
		}
		if label := g.Label(v); label != graph.NoLabel {
			n.Class = g.Classes()[label]
		}
		if g.HasSplit() {
			n.Role = g.Split(0)[v]
		}
		nodes[v] = n
	}
	return nodes
}

func featuresOf(g *graph.Graph, v int32) map[int32]float32 {
	row := map[int32]float32{}
	indices, values := g.Features().Row(v)
	for i := range max(len(indices), len(values)) {
		column, x := int32(i), float32(1)
		if indices != nil {
			column = indices[i]
		}
		if values != nil {
			x = values[i]
		}
		if x != 0 {
			row[column] = x
		}
	}
	return row
}

func equal[T any](t rapid.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func wantInvalid(t rapid.TB, err error, words string) {
	t.Helper()
	if !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), words) {
		t.Errorf("error = %v, want an ErrInvalid that says %q", err, words)
	}
}
