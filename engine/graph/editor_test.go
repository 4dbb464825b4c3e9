package graph_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func TestEditorMatchesSets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGraph(t)
		before, editor, want := encode(t, g), graph.NewEditor(g), describe(g)
		edges, named := arcSetOf(g), map[bool]arcSet{true: {}, false: {}}
		for _, a := range drawArcs(t, g.Nodes()) {
			ofEdge, add := !g.Features().Binary() || rapid.Bool().Draw(t, "edge"), rapid.Bool().Draw(t, "add")
			flip, present := spec.Flip{Kind: spec.RemoveEdge, Node: g.ID(a.u), Other: g.ID(a.v)}, edges[a]
			if !ofEdge {
				a.v %= int32(g.Features().Columns)
				flip, present = spec.Flip{Kind: spec.RemoveFeature, Node: g.ID(a.u), Feature: new(int(a.v))}, want[a.u].Features[a.v] != 0
			} else if a.u == a.v {
				continue
			}
			if add {
				flip.Kind = map[bool]spec.Kind{true: spec.AddEdge, false: spec.AddFeature}[ofEdge]
			}
			err := editor.Apply(flip)
			if present == add && !named[ofEdge][a] && (!ofEdge || !named[ofEdge][a.reversed()]) {
				wantInvalid(t, err, "another graph")
				continue
			}
			if err != nil {
				t.Fatal(err)
			}
			switch named[ofEdge][a] = true; {
			case ofEdge && add:
				edges[a], edges[a.reversed()] = true, true
			case ofEdge:
				delete(edges, a)
				delete(edges, a.reversed())
			case add:
				want[a.u].Features[a.v] = 1
			default:
				delete(want[a.u].Features, a.v)
			}
		}
		rebuilt := build(t, graph.Parts{Nodes: g.Nodes(), Arcs: edges.arcs()})
		for v := range int32(g.Nodes()) {
			want[v].Neighbors = nil
			for _, w := range rebuilt.Neighbors(v) {
				want[v].Neighbors = append(want[v].Neighbors, g.ID(w))
			}
			equal(t, "degree", editor.Live().Degree(v), rebuilt.Degree(v))
		}
		written, err := graph.Decode(encode(t, editor.Graph()))
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "live graph", describe(editor.Live()), want)
		equal(t, "written graph", describe(written), want)
		equal(t, "edges", editor.Live().Edges(), rebuilt.Edges())
		equal(t, "original is untouched", slices.Equal(encode(t, g), before), true)
	})
}

func TestEditorRefusesFlipsThatDoNotFit(t *testing.T) {
	counts := build(t, graph.Parts{Nodes: 2, Features: graph.Features{Columns: 1, Values: []float32{0, 3}}, FeatureNames: []string{"cats"}})
	for words, flip := range map[string]spec.Flip{
		`no node "2"`:          {Kind: spec.AddEdge, Node: "0", Other: "2"},
		`no node "x"`:          {Kind: spec.AddFeature, Node: "x", Feature: new(0)},
		"two different nodes":  {Kind: spec.AddEdge, Node: "1", Other: "1"},
		"names no feature":     {Kind: spec.AddFeature, Node: "0"},
		"has 1 features":       {Kind: spec.AddFeature, Node: "0", Feature: new(1)},
		`"cats" in the graph,`: {Kind: spec.AddFeature, Node: "0", Feature: new(0), FeatureName: "dogs"},
	} {
		wantInvalid(t, graph.NewEditor(counts.Binarized()).Apply(flip), words)
	}
	wantInvalid(t, graph.NewEditor(counts).Apply(spec.Flip{Kind: spec.AddFeature, Node: "0", Feature: new(0)}), "--binarize")
}
