package graph

import (
	"github.com/graphsiege/graphsiege/engine/spec"
)

// nodesPerTask is the grain of parallel passes over the adjacency lists.
const nodesPerTask = 4096

// Parts is a graph as a file gives it. Only Nodes is required.
type Parts struct {
	Nodes int
	// Arcs holds the two ends of one edge after those of another. An edge may come in one direction
	// or both, and more than once.
	Arcs []int32
	// Starts and Ends stand in for Arcs when those are grouped already: the arcs from v lead to
	// Ends[Starts[v]:Starts[v+1]]. Build cleans them in place, which saves a copy.
	Starts []int64
	Ends   []int32
	// IDs names the nodes. Without it, a node's id is its index.
	IDs      []string
	Features Features
	// FeatureNames is empty, or names every column of Features.
	FeatureNames []string
	Attributes   []Attribute
	// Labels holds for each node an index into Classes, or NoLabel.
	Labels  []int32
	Classes []string
	Split   Split
}

// Cleaning counts what was changed to make a file's graph undirected and simple.
type Cleaning struct {
	OneWayEdges   int `json:"one_way_edges"`  // listed in one direction, and mirrored
	RepeatedEdges int `json:"repeated_edges"` // listed again in the same direction, and dropped
	SelfLoops     int `json:"self_loops"`     // dropped
	// Readers count the entries whose weight became 1, and those dropped for a weight of 0.
	WeightedEdges   int `json:"weighted_edges"`
	ZeroWeightEdges int `json:"zero_weight_edges"`
}

// Build cleans and checks p, and keeps its slices. Its errors match [spec.ErrInvalid].
func Build(p Parts) (*Graph, Cleaning, error) {
	var cleaned Cleaning
	if err := checkNodeCount(p.Nodes); err != nil {
		return nil, cleaned, err
	}
	if len(p.IDs) != 0 && len(p.IDs) != p.Nodes {
		return nil, cleaned, spec.Invalidf("%d ids for %d nodes", len(p.IDs), p.Nodes)
	}
	edges, err := p.adjacency()
	if err != nil {
		return nil, cleaned, err
	}
	cleaned.SelfLoops, cleaned.RepeatedEdges = edges.simplify()
	if !edges.symmetric() {
		listed := len(edges.ends)
		edges = edges.union(collect(p.Nodes, edges.reversed))
		cleaned.OneWayEdges = len(edges.ends) - listed
	}
	g := &Graph{adjacency: *edges, ids: newIDs(p.IDs), features: p.Features, labels: p.Labels, classes: p.Classes, split: p.Split}
	g.names = packNames(p.FeatureNames, p.Attributes)
	if err := g.checkNodes(); err != nil {
		return nil, cleaned, err
	}
	if g.features.onlyZerosAndOnes() {
		g.features = g.features.Binarized()
	}
	return g, cleaned, nil
}

// AllArcs returns the arcs, in whichever form p has them.
func (p *Parts) AllArcs() []int32 {
	if len(p.Starts) == 0 {
		return p.Arcs
	}
	return (&adjacency{starts: p.Starts, ends: p.Ends}).Arcs()
}

// PickNodes puts the nodes of parts that have no edges yet in another order: rows[v] becomes v.
func (p *Parts) PickNodes(rows []int32) {
	p.Nodes, p.IDs, p.Labels, p.Split = len(rows), pick(p.IDs, rows), pick(p.Labels, rows), pick(p.Split, rows)
	p.Features = p.Features.subset(rows)
	for i := range p.Attributes {
		p.Attributes[i].Values = pick(p.Attributes[i].Values, rows)
	}
}

// adjacency returns the arcs as lists, once it has checked that they join nodes of the graph.
func (p *Parts) adjacency() (*adjacency, error) {
	if len(p.Starts)+len(p.Ends) == 0 {
		for i, v := range p.Arcs {
			if uint32(v) >= uint32(p.Nodes) {
				return nil, p.strayArc(p.Arcs[i&^1], p.Arcs[i|1])
			}
		}
		return collect(p.Nodes, func(yield func([]int32) bool) { yield(p.Arcs) }), nil
	}
	lists := &adjacency{starts: p.Starts, ends: p.Ends}
	if lists.Nodes() != p.Nodes || !partitions(lists.starts, len(lists.ends)) {
		return nil, spec.Invalidf("the edges are not divided into one list for each of %d nodes", p.Nodes)
	}
	for u := range int32(p.Nodes) {
		for _, v := range lists.Neighbors(u) {
			if v < 0 || int(v) >= p.Nodes {
				return nil, p.strayArc(u, v)
			}
		}
	}
	return lists, nil
}

func (p *Parts) strayArc(u, v int32) error {
	return spec.Invalidf("an edge joins nodes %d and %d, but there are only %d nodes", u, v, p.Nodes)
}
