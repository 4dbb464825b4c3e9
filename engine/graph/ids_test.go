package graph_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/graphsiege/graphsiege/engine/graph"
)

func TestLookupInvertsID(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGraph(t)
		for v := range int32(g.Nodes()) {
			if got, found := g.Lookup(g.ID(v)); !found || got != v {
				t.Fatalf("Lookup(%q) = %d, %v; want %d", g.ID(v), got, found, v)
			}
		}
	})
}

func TestIDsAreText(t *testing.T) {
	for _, ids := range [][]string{nil, {"2", "0", "1"}} {
		g := build(t, graph.Parts{Nodes: 3, IDs: ids})
		for _, id := range []string{"", "3", "-1", "01", "+1", " 1", "1.0", "4294967297"} {
			if v, found := g.Lookup(id); found {
				t.Errorf("with ids %v, Lookup(%q) found node %d", ids, id, v)
			}
		}
	}
}
