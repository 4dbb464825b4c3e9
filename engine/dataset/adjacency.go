package dataset

import (
	"fmt"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// withAdjacencyFile gives g the edges of another graph. A matrix counts positions in g, as
// DeepRobust's files do, and any other file speaks g's ids.
func withAdjacencyFile(g *graph.Graph, opts Options, report *Report) (*graph.Graph, error) {
	d, err := readDraft(opts.AdjacencyFile, Options{})
	if err != nil {
		return nil, err
	}
	other, err := d.build()
	if err != nil {
		return nil, err
	}
	place := make([]int32, other.Nodes())
	for v := range int32(other.Nodes()) {
		place[v] = v
	}
	if other.Nodes() != g.Nodes() {
		return nil, inFile(d.name, fmt.Errorf("the matrix has %d rows, but the graph has %d nodes", other.Nodes(), g.Nodes()))
	}
	out, _, err := g.WithEdges(func(yield func(int32, int32) bool) {
		for u := range int32(other.Nodes()) {
			for _, v := range other.Neighbors(u) {
				if !yield(place[u], place[v]) {
					return
				}
			}
		}
	})
	report.Cleaning = d.Cleaning
	return out, err
}
