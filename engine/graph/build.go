package graph

import (
	"iter"
	"slices"

	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// Parts is a graph as a file gives it. Only Nodes is required.
type Parts struct {
	Nodes int
	// Arcs yields the ends of each edge, in one direction or both, and may repeat itself.
	// Build ranges over it more than once.
	Arcs iter.Seq2[int32, int32]
	// IDs names the nodes. Without it, a node's id is its index.
	IDs      []string
	Features Features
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
	WeightedEdges int `json:"weighted_edges"` // entries whose weight became 1; readers count these
}

// Build cleans and checks p, and keeps its slices. Its errors match [spec.ErrInvalid].
func Build(p Parts) (*Graph, Cleaning, error) {
	var cleaned Cleaning
	if err := checkNodeCount(p.Nodes); err != nil {
		return nil, cleaned, err
	}
	if p.Arcs == nil {
		p.Arcs = func(func(int32, int32) bool) {}
	}
	for u, v := range p.Arcs {
		if min(u, v) < 0 || int(max(u, v)) >= p.Nodes {
			return nil, cleaned, spec.Invalidf("an edge joins nodes %d and %d, but there are only %d nodes", u, v, p.Nodes)
		}
		if u == v {
			cleaned.SelfLoops++
		}
	}
	edges := collect(p.Nodes, p.Arcs)
	cleaned.RepeatedEdges = edges.sortAndCompact()
	if !edges.symmetric() {
		listed := len(edges.ends)
		edges = collect(p.Nodes, edges.bothWays)
		edges.sortAndCompact()
		cleaned.OneWayEdges = len(edges.ends) - listed
	}
	g := &Graph{adjacency: *edges, ids: newIDs(p.IDs), features: p.Features, labels: p.Labels, classes: p.Classes, split: p.Split}
	if err := g.checkNodes(); err != nil {
		return nil, cleaned, err
	}
	if g.features.onlyZerosAndOnes() {
		g.features = g.features.Binarized()
	}
	return g, cleaned, nil
}

// collect groups arcs by their first end, leaving out self loops.
func collect(nodes int, arcs iter.Seq2[int32, int32]) *adjacency {
	// Counting two places ahead lets starts[u+1] serve as u's cursor, and end as the next start.
	starts := make([]int64, nodes+2)
	for u, v := range arcs {
		if u != v {
			starts[int(u)+2]++
		}
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	ends := make([]int32, starts[nodes+1])
	for u, v := range arcs {
		if u != v {
			ends[starts[u+1]] = v
			starts[u+1]++
		}
	}
	return &adjacency{starts: starts[:nodes+1], ends: ends}
}

func (a *adjacency) bothWays(yield func(int32, int32) bool) {
	for u := range int32(a.Nodes()) {
		for _, v := range a.Neighbors(u) {
			if !yield(u, v) || !yield(v, u) {
				return
			}
		}
	}
}

// sortAndCompact sorts each list, drops its repeats and returns how many there were.
func (a *adjacency) sortAndCompact() (repeats int) {
	parallel.For(a.Nodes(), 4096, func(lo, hi int) {
		for v := lo; v < hi; v++ {
			slices.Sort(a.Neighbors(int32(v)))
		}
	})
	kept := 0
	for v := range int32(a.Nodes()) {
		list := slices.Compact(a.Neighbors(v))
		a.starts[v] = int64(kept)
		kept += copy(a.ends[kept:], list)
	}
	a.starts[a.Nodes()] = int64(kept)
	repeats = len(a.ends) - kept
	a.ends = a.ends[:kept]
	return repeats
}
