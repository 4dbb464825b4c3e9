package generate

import "github.com/graphsiege/graphsiege/engine/spec"

// DefaultHomophily is near that of large citation networks.
const DefaultHomophily = 0.65

// maxBytes bounds the memory that making a graph may take, so that a slip of the finger is an error.
const maxBytes = 16 << 30

// A Shape describes a graph to generate.
type Shape struct {
	// Nodes and Edges are met exactly. Edges are undirected and distinct.
	Nodes, Edges int
	// Classes differ in size by one node at most.
	Classes int
	// Features is the number of columns, which may be zero. They are 0 or 1, like the words of a
	// document, unless Dense asks for Gaussian ones.
	Features int
	Dense    bool
	// Homophily is the share of edges inside a class; zero means none. If the graph has too few
	// pairs of nodes inside classes, or between them, the share is the nearest possible.
	Homophily float64
	Seed      uint64
}

func (s Shape) validate() error {
	switch {
	case s.Nodes < 1 || s.Nodes > spec.MaxNodes:
		return spec.Invalidf("%d nodes is outside 1 to %d", s.Nodes, spec.MaxNodes)
	case s.Edges < 0 || s.Edges > pairs(s.Nodes):
		return spec.Invalidf("%d edges is outside 0 to %d, the most that %d nodes can have", s.Edges, pairs(s.Nodes), s.Nodes)
	case s.Classes < 1 || s.Classes > min(s.Nodes, spec.MaxClasses):
		return spec.Invalidf("%d classes is outside 1 to %d", s.Classes, min(s.Nodes, spec.MaxClasses))
	case s.Features < 0 || s.Features > spec.MaxFeatures:
		return spec.Invalidf("%d features is outside 0 to %d", s.Features, spec.MaxFeatures)
	case s.Dense && s.Features == 0:
		return spec.Invalidf("dense features need at least one column")
	case !(s.Homophily >= 0 && s.Homophily <= 1):
		return spec.Invalidf("a homophily of %v is outside 0 to 1", s.Homophily)
	case s.bytes() > maxBytes:
		return spec.Invalidf("making this graph would take %.1f GiB of memory; the limit is %d GiB", s.bytes()/(1<<30), maxBytes>>30)
	}
	return nil
}

// bytes estimates the peak of memory.
func (s Shape) bytes() float64 {
	const perNode, perEdge, perEntry = 40, 12, 4
	entries := float64(s.Nodes) * float64(s.wordsPerNode())
	if s.Dense {
		entries = float64(s.Nodes+s.Classes) * float64(s.Features)
	}
	return perNode*float64(s.Nodes) + perEdge*float64(s.Edges) + perEntry*entries
}

func pairs(nodes int) int { return nodes * (nodes - 1) / 2 }
