package dataset

import (
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Listing is a graph written out node by node, with edges between ids.
type Listing struct {
	Nodes []Node
	Edges [][2]string
}

// A Node is one node of a [Listing]. Its Label is empty if its class is unknown.
type Node struct {
	ID, Label string
	Features  []float32
}

// Graph builds the listed graph. Its errors match [spec.ErrInvalid].
func (l Listing) Graph(opts Options) (*graph.Graph, Report, error) {
	d := &draft{Parts: graph.Parts{Nodes: len(l.Nodes)}, undirected: true}
	var labels coder[string]
	index := make(map[string]int32, len(l.Nodes))
	for v, node := range l.Nodes {
		if first := l.Nodes[0]; len(node.Features) != len(first.Features) {
			return nil, Report{}, spec.Invalidf("node %.40q has %d features, but node %.40q has %d", node.ID, len(node.Features), first.ID, len(first.Features))
		}
		index[node.ID] = int32(v)
		d.IDs = append(d.IDs, node.ID)
		d.Labels = append(d.Labels, labels.code(node.Label))
		d.Features.Columns, d.Features.Values = len(node.Features), append(d.Features.Values, node.Features...)
	}
	for i, edge := range l.Edges {
		for _, id := range edge {
			v, listed := index[id]
			if !listed {
				return nil, Report{}, spec.Invalidf("edge %d names node %.40q, which is not among the nodes", i+1, id)
			}
			d.Arcs = append(d.Arcs, v)
		}
	}
	if err := d.setLabels(d.Labels, labels.values, opts); err != nil {
		return nil, Report{}, inFile("", err)
	}
	return d.finish(opts)
}
