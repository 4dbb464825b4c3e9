package graph_test

import (
	"testing"

	"pgregory.net/rapid"
)

func TestLargestComponentMatchesTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGraph(t)
		// Name each component after its lowest node.
		lowest, edges := make([]int, g.Nodes()), arcSetOf(g)
		for v := range lowest {
			lowest[v] = v
		}
		for range g.Nodes() {
			for a := range edges {
				lowest[a.u] = min(lowest[a.u], lowest[a.v])
			}
		}
		components := make([][]node, g.Nodes())
		for v, n := range describe(g) {
			components[lowest[v]] = append(components[lowest[v]], n)
		}
		var want []node
		for _, component := range components {
			if len(component) > len(want) {
				want = component
			}
		}

		got := g.LargestComponent()
		equal(t, "nodes", describe(got), want)
		equal(t, "classes", got.Classes(), g.Classes())
		equal(t, "columns", got.Features().Columns, g.Features().Columns)
	})
}

func TestBinarizedChangesOnlyTheValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGraph(t)
		before, want := describe(g), describe(g)
		for _, n := range want {
			for column := range n.Features {
				n.Features[column] = 1
			}
		}
		equal(t, "binarized", describe(g.Binarized()), want)
		equal(t, "original", describe(g), before)
	})
}
