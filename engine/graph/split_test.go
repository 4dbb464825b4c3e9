package graph_test

import (
	"slices"
	"testing"

	"github.com/graphsiege/graphsiege/engine/graph"
)

func TestSplitIsStratifiedAndSeeded(t *testing.T) {
	labels := slices.Concat(slices.Repeat([]int32{0}, 100), slices.Repeat([]int32{1}, 26), []int32{2, 2, 3, graph.NoLabel})
	g := build(t, graph.Parts{Nodes: len(labels), Labels: labels, Classes: []string{"a", "b", "pair", "single", "empty"}})

	split := g.Split(1)
	got := map[int32][4]int{} // for each label, the nodes in each role
	for _, role := range []graph.Role{graph.Unused, graph.Train, graph.Validation, graph.Test} {
		for _, v := range split.Nodes(role) {
			counts := got[g.Label(v)]
			counts[role]++
			got[g.Label(v)] = counts
		}
	}
	equal(t, "roles", got, map[int32][4]int{0: {0, 10, 10, 80}, 1: {0, 3, 3, 20}, 2: {0, 1, 0, 1}, 3: {0, 1, 0, 0}, graph.NoLabel: {1, 0, 0, 0}})
	equal(t, "same seed", g.Split(1), split)
	equal(t, "another seed gives the same split", slices.Equal(g.Split(2), split), false)
}

func TestWithSplit(t *testing.T) {
	g, want := build(t, graph.Parts{Nodes: 2}), graph.Split{graph.Test, graph.Train}
	with, err := g.WithSplit(want)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "split", with.Split(7), want)
	equal(t, "the original has a split", g.HasSplit(), false)

	_, err = g.WithSplit(want[:1])
	wantInvalid(t, err, "covers 1 nodes")
}
