package surrogate

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// Fork returns a copy of m for g, which equals m's graph now and is going to be edited.
func (m *Model) Fork(g *graph.Graph) *Model {
	fork := *m
	fork.Graph, fork.G.Data, fork.P.Data = g, slices.Clone(m.G.Data), slices.Clone(m.P.Data)
	return &fork
}

// Update follows edits to the graph. The edited nodes are those whose edges or features changed,
// and the affected are those with their neighbours. Rows are made afresh, not adjusted, so they
// have the bits that [Apply] would give, however many edits one call follows.
func (m *Model) Update(edited, affected []int32) {
	product := newRowProduct(m.Graph.Features(), m.W)
	for _, v := range edited {
		if m.Graph.Features().Columns > 0 {
			product.rowTo(m.G.Row(v), v)
		} else {
			copy(m.G.Row(v), m.W.Row(v))
		}
		scale(m.G.Row(v), inverseRootDegree(m.Graph, v))
	}
	for _, v := range affected {
		sumNeighborhood(m.Graph, m.P, m.G, v)
	}
}
