package graph_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphsiege/graphsiege/engine/graph"
)

func TestOverlayMatchesRebuilding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGraph(t)
		before, overlay := encode(t, g), graph.NewOverlay(g)
		for range 3 { // later rounds reuse the lists of earlier ones
			overlay.Reset()
			edges := arcSetOf(g)
			for _, a := range drawArcs(t, g.Nodes()) {
				switch {
				case a.u == a.v:
					continue
				case edges[a]:
					delete(edges, a)
					delete(edges, a.reversed())
				default:
					edges[a], edges[a.reversed()] = true, true
				}
				overlay.Flip(a.u, a.v)
			}
			checkOverlay(t, overlay, g, build(t, graph.Parts{Nodes: g.Nodes(), Arcs: edges.arcs()}))
		}
		equal(t, "graph underneath", string(encode(t, g)), string(before))
	})
}

func checkOverlay(t *rapid.T, overlay *graph.Overlay, base, want *graph.Graph) {
	for u := range int32(want.Nodes()) {
		if !slices.Equal(overlay.Neighbors(u), want.Neighbors(u)) || overlay.Degree(u) != want.Degree(u) {
			t.Fatalf("node %d has degree %d and neighbours %v, want %v", u, overlay.Degree(u), overlay.Neighbors(u), want.Neighbors(u))
		}
		for v := range int32(want.Nodes()) {
			if edge := want.HasEdge(u, v); overlay.HasEdge(u, v) != edge || overlay.Flipped(u, v) != (edge != base.HasEdge(u, v)) {
				t.Fatalf("pair %d, %d: HasEdge %v, Flipped %v", u, v, overlay.HasEdge(u, v), overlay.Flipped(u, v))
			}
		}
	}
}
