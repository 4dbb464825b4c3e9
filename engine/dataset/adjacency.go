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
	if d.built != nil {
		d.Nodes, d.IDs, d.Arcs = d.built.Nodes(), d.built.IDs(), d.built.Arcs()
	}
	switch {
	case !d.countsPositions():
		err = d.adoptNodes(g.Nodes(), g.IDs(), "which is not in the cleaned graph")
	case d.Nodes != g.Nodes():
		err = fmt.Errorf("the matrix has %d rows, but the cleaned graph has %d nodes", d.Nodes, g.Nodes())
		if d.Nodes == g.LargestComponent().Nodes() { // as published attacks are
			err = fmt.Errorf("%w; it fits the largest component, so add --largest-component", err)
		}
	}
	if err != nil {
		return nil, inFile(d.name, err)
	}
	out, cleaned, err := g.WithEdges(d.AllArcs())
	d.count(cleaned)
	report.Cleaning = d.Cleaning
	report.remark("The edges are those of %s.", opts.AdjacencyFile)
	return out, inFile(d.name, err)
}
