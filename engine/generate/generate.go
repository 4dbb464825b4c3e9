// Package generate makes random graphs that resemble citation and social networks, for demos and
// benchmarks: degrees follow a power law with hubs, edges favour their own class, and features
// hint at the class through noise.
//
// Nodes are ranked, hubs first, and the ranks are dealt to the classes in turn. Each node links
// only to lower ranks, so no two nodes can draw the same edge and all can draw at once. A shuffle
// then hides the ranks. The same Shape gives the same graph on any number of cores.
package generate

import (
	"math/rand/v2"
	"strconv"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
)

// Graph returns a graph of the given shape, with every node labelled. Its errors match
// spec.ErrInvalid.
func Graph(s Shape) (*graph.Graph, error) {
	if err := s.validate(); err != nil {
		return nil, err
	}
	nodeAt := s.shuffledNodes()
	labels := make([]int32, s.Nodes)
	for rank, v := range nodeAt {
		labels[v] = int32(rank % s.Classes)
	}
	classes := make([]string, s.Classes)
	for c := range classes {
		classes[c] = strconv.Itoa(c)
	}
	starts, ends := s.drawEdges(nodeAt)
	g, _, err := graph.Build(graph.Parts{
		Nodes:    s.Nodes,
		Starts:   starts,
		Ends:     ends,
		Features: s.drawFeatures(labels),
		Labels:   labels,
		Classes:  classes,
	})
	return g, err
}

// shuffledNodes returns the node at each rank.
func (s Shape) shuffledNodes() []int32 {
	nodes := make([]int32, s.Nodes)
	for v := range nodes {
		nodes[v] = int32(v)
	}
	s.random(shuffling, 0).Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	return nodes
}

// A stage is a part of the work with random numbers of its own, so that changing the features
// leaves the edges as they were.
type stage uint64

const (
	shuffling stage = iota
	dealing
	linking
	describingClasses
	describingNodes
)

func (s Shape) random(st stage, firstNode int) *rand.Rand {
	const spread = 0x9e3779b97f4a7c15 // keeps the streams of neighbouring seeds and nodes apart
	return rand.New(rand.NewPCG(s.Seed*spread, (uint64(st)<<32|uint64(firstNode))*spread))
}

// forNodes calls body in parallel on fixed ranges of the nodes, each with its own random numbers.
func (s Shape) forNodes(st stage, body func(random *rand.Rand, lo, hi int)) {
	const grain = 1 << 15
	parallel.For(s.Nodes, grain, func(lo, hi int) { body(s.random(st, lo), lo, hi) })
}
