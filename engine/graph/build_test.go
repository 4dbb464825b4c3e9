package graph_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// clean is the definition of what Build does to arcs.
func clean(arcs []arc) (edges arcSet, cleaned graph.Cleaning) {
	listed, edges := arcSet{}, arcSet{}
	for _, a := range arcs {
		switch {
		case a.u == a.v:
			cleaned.SelfLoops++
		case listed[a]:
			cleaned.RepeatedEdges++
		default:
			listed[a], edges[a], edges[a.reversed()] = true, true, true
		}
	}
	cleaned.OneWayEdges = len(edges) - len(listed)
	return edges, cleaned
}

func grouped(nodes int, arcs []arc) graph.Parts {
	p := graph.Parts{Nodes: nodes, Starts: []int64{0}}
	for u := range int32(nodes) {
		for _, a := range arcs {
			if a.u == u {
				p.Ends = append(p.Ends, a.v)
			}
		}
		p.Starts = append(p.Starts, int64(len(p.Ends)))
	}
	return p
}

func TestBuildMatchesTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := rapid.IntRange(1, 15).Draw(t, "nodes")
		arcs := drawArcs(t, nodes)
		if rapid.Bool().Draw(t, "symmetric") {
			for _, a := range arcs {
				arcs = append(arcs, a.reversed())
			}
		}
		edges, wantCleaned := clean(arcs)
		for _, p := range []graph.Parts{{Nodes: nodes, Arcs: arcsOf(arcs...)}, grouped(nodes, arcs)} {
			g, cleaned, err := graph.Build(p)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, "cleaning", cleaned, wantCleaned)
			equal(t, "info", g.Info(), spec.GraphInfo{Nodes: nodes, Edges: len(edges) / 2})
			for u := range int32(nodes) {
				var want []int32
				for v := range int32(nodes) {
					if edges[arc{u, v}] {
						want = append(want, v)
					}
					if g.HasEdge(u, v) != edges[arc{u, v}] {
						t.Fatalf("HasEdge(%d, %d) = %v", u, v, g.HasEdge(u, v))
					}
				}
				equal(t, "neighbours", g.Neighbors(u), want)
				equal(t, "degree", g.Degree(u), len(want))
			}
		}
	})
}

func TestZerosAndOnesAreAlwaysBinary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := drawGraph(t)
		for _, g := range []*graph.Graph{whole, whole.LargestComponent()} {
			want := g.Features().Columns > 0
			for v := range int32(g.Nodes()) {
				for _, x := range featuresOf(g, v) {
					want = want && x == 1
				}
			}
			equal(t, "binary", g.Features().Binary(), want)
		}
	})
}

func TestBuildRefuses(t *testing.T) {
	sparse := func(starts []int64, indices []int32, values ...float32) graph.Parts {
		return graph.Parts{Nodes: 2, Features: graph.Features{Columns: 3, Starts: starts, Indices: indices, Values: values}}
	}
	for _, c := range []struct {
		words string
		parts graph.Parts
	}{
		{"has 0 nodes", graph.Parts{}},
		{"it must have 1 to", graph.Parts{Nodes: spec.MaxNodes + 1}},
		{"joins nodes 0 and 2", graph.Parts{Nodes: 2, Arcs: arcsOf(arc{0, 2})}},
		{"joins nodes -1 and 0", graph.Parts{Nodes: 2, Arcs: arcsOf(arc{-1, 0})}},
		{"joins nodes 1 and 2", grouped(2, []arc{{1, 2}})},
		{"joins nodes 1 and -1", grouped(2, []arc{{1, -1}})},
		{"one list for each", graph.Parts{Nodes: 2, Starts: []int64{0, 1}, Ends: []int32{1}}},
		{"one list for each", graph.Parts{Nodes: 2, Ends: []int32{1}}},
		{"1 ids for 2 nodes", graph.Parts{Nodes: 2, IDs: []string{"a"}}},
		{`id "a" is listed twice`, graph.Parts{Nodes: 3, IDs: []string{"a", "b", "a"}}},
		{"not UTF-8 text", graph.Parts{Nodes: 1, IDs: []string{""}}},
		{"not UTF-8 text", graph.Parts{Nodes: 1, IDs: []string{"\xff"}}},
		{"not UTF-8 text", graph.Parts{Nodes: 1, Classes: []string{strings.Repeat("x", spec.MaxIDBytes+1)}}},
		{`class "a" is listed twice`, graph.Parts{Nodes: 1, Classes: []string{"a", "a"}}},
		{"the limit is 4096 classes", graph.Parts{Nodes: 1, Classes: slices.Repeat([]string{"a"}, spec.MaxClasses+1)}},
		{"1 labels for 2 nodes", graph.Parts{Nodes: 2, Labels: []int32{0}, Classes: []string{"a"}}},
		{"class number 1 of 1", graph.Parts{Nodes: 1, Labels: []int32{1}, Classes: []string{"a"}}},
		{"class number -2", graph.Parts{Nodes: 1, Labels: []int32{-2}}},
		{"split covers 1 nodes", graph.Parts{Nodes: 2, Split: graph.Split{graph.Train}}},
		{"unknown role 9", graph.Parts{Nodes: 1, Split: graph.Split{9}}},
		{"not a matrix", graph.Parts{Nodes: 2, Features: graph.Features{Columns: 2, Values: []float32{1, 2, 3}}}},
		{"not a matrix", sparse([]int64{0, 2, 1}, []int32{0})},
		{"not a matrix", sparse([]int64{0, 1, 2}, []int32{0, 0}, 5)},
		{"node 0 are not distinct, ascending", sparse([]int64{0, 2, 2}, []int32{1, 1})},
		{"node 1 are not distinct, ascending", sparse([]int64{0, 0, 1}, []int32{3})},
		{"feature 2 of node 1 is NaN", sparse([]int64{0, 0, 1}, []int32{2}, float32(math.NaN()))},
		{"feature 1 of node 0 is -Inf", graph.Parts{Nodes: 1, Features: graph.Features{Columns: 2, Values: []float32{1, float32(math.Inf(-1))}}}},
	} {
		_, _, err := graph.Build(c.parts)
		wantInvalid(t, err, c.words)
	}
}

// A large graph is divided among the cores, and its lists are merged in several tasks.
func TestBuildMirrorsALargeGraph(t *testing.T) {
	const nodes = 150_000
	random, listed, want := rand.New(rand.NewPCG(3, 4)), arcSet{}, arcSet{}
	for range 2 * nodes {
		a := arc{random.Int32N(nodes / 2), nodes/2 + random.Int32N(nodes/2)}
		want[a], want[a.reversed()] = true, true
		for _, direction := range [][]arc{{a}, {a.reversed()}, {a, a.reversed()}}[random.IntN(3)] {
			listed[direction] = true
		}
	}
	g := build(t, graph.Parts{Nodes: nodes, Arcs: listed.arcs()})
	equal(t, "same arcs", maps.Equal(arcSetOf(g), want), true)
	equal(t, "nodes that pass the checks of a file", decode(t, encode(t, g)).Nodes(), nodes)
}
