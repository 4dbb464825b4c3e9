package graph

import (
	"math/bits"
	"sync/atomic"

	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Summary describes a graph in a few numbers. The native format stores it.
type Summary struct {
	spec.GraphInfo
	// FeatureValues is "none", "binary" or "real".
	FeatureValues string   `json:"feature_values"`
	Attributes    []string `json:"attributes"`

	MaxDegree    int `json:"max_degree"`
	MedianDegree int `json:"median_degree"`
	Isolated     int `json:"isolated_nodes"`
	// Degrees counts the nodes of degree 0, 1, 2 to 3, 4 to 7 and so on.
	Degrees []DegreeRange `json:"degrees"`

	ClassSizes []ClassSize `json:"class_sizes"`
	Unlabelled int         `json:"unlabelled_nodes"`
	// Homophily is the share of the edges between labelled nodes that stay inside a class. It is
	// nil if there are no such edges.
	Homophily *float64 `json:"homophily"`
	// Split is nil unless the graph came with one.
	Split *SplitSizes `json:"split"`
}

// A DegreeRange counts the nodes with From to To neighbours.
type DegreeRange struct {
	From  int `json:"from"`
	To    int `json:"to"`
	Nodes int `json:"nodes"`
}

// A ClassSize counts the nodes of a class.
type ClassSize struct {
	Class string `json:"class"`
	Nodes int    `json:"nodes"`
}

// SplitSizes counts the nodes of each role.
type SplitSizes struct {
	Train      int `json:"train"`
	Validation int `json:"validation"`
	Test       int `json:"test"`
}

// Summary takes one pass over the graph.
func (g *Graph) Summary() Summary {
	s := Summary{GraphInfo: g.Info(), FeatureValues: "real", Attributes: append([]string{}, g.AttributeNames()...), Homophily: g.homophily()}
	if s.Features == 0 {
		s.FeatureValues = "none"
	} else if g.features.Binary() {
		s.FeatureValues = "binary"
	}
	s.countDegrees(g)
	s.countClasses(g)
	if g.HasSplit() {
		var sizes [Test + 1]int
		for _, role := range g.split {
			sizes[role]++
		}
		s.Split = &SplitSizes{Train: sizes[Train], Validation: sizes[Validation], Test: sizes[Test]}
	}
	return s
}

func (s *Summary) countDegrees(g *Graph) {
	for v := range int32(g.Nodes()) {
		s.MaxDegree = max(s.MaxDegree, g.Degree(v))
	}
	nodesOfDegree := make([]int, s.MaxDegree+1)
	for v := range int32(g.Nodes()) {
		nodesOfDegree[g.Degree(v)]++
	}
	s.Isolated = nodesOfDegree[0]
	below := 0
	for degree, nodes := range nodesOfDegree {
		if bits.Len(uint(degree)) == len(s.Degrees) {
			s.Degrees = append(s.Degrees, DegreeRange{From: degree})
		}
		last := &s.Degrees[len(s.Degrees)-1]
		last.To, last.Nodes = degree, last.Nodes+nodes
		if 2*below < g.Nodes() {
			s.MedianDegree = degree
		}
		below += nodes
	}
}

func (s *Summary) countClasses(g *Graph) {
	s.ClassSizes, s.Unlabelled = make([]ClassSize, len(g.classes)), g.Nodes()
	for c, name := range g.classes {
		s.ClassSizes[c].Class = name
	}
	for _, label := range g.labels {
		if label != NoLabel {
			s.ClassSizes[label].Nodes++
			s.Unlabelled--
		}
	}
}

func (g *Graph) homophily() *float64 {
	var labelled, inside atomic.Int64
	parallel.For(len(g.labels), nodesPerTask, func(lo, hi int) {
		var both, same int64
		for u := int32(lo); u < int32(hi); u++ {
			own := g.labels[u]
			for _, v := range g.Neighbors(u) {
				if v > u || own == NoLabel {
					break
				}
				if g.labels[v] != NoLabel {
					both++
				}
				if g.labels[v] == own {
					same++
				}
			}
		}
		labelled.Add(both)
		inside.Add(same)
	})
	if labelled.Load() == 0 {
		return nil
	}
	return new(float64(inside.Load()) / float64(labelled.Load()))
}
