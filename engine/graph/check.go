package graph

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// checkNodes vouches for everything but the edges, so that no accessor can panic.
func (g *Graph) checkNodes() error {
	if err := g.ids.check(g.Nodes()); err != nil {
		return err
	}
	if err := g.checkFeatures(); err != nil {
		return err
	}
	if err := g.checkLabels(); err != nil {
		return err
	}
	return cmp.Or(g.names.check(g.Nodes(), g.features.Columns), g.split.check(g.Nodes()))
}

func checkNodeCount(nodes int) error {
	if nodes < 1 || nodes > spec.MaxNodes {
		return spec.Invalidf("the graph has %d nodes; it must have 1 to %d", nodes, spec.MaxNodes)
	}
	return nil
}

func (g *Graph) checkLabels() error {
	if len(g.classes) > spec.MaxClasses {
		return spec.Invalidf("the labels have %d distinct values; the limit is %d classes", len(g.classes), spec.MaxClasses)
	}
	for i, name := range g.classes {
		if err := checkName("class", name); err != nil {
			return err
		}
		if slices.Contains(g.classes[:i], name) {
			return spec.Invalidf("class %q is listed twice", name)
		}
	}
	if len(g.labels) != 0 && len(g.labels) != g.Nodes() {
		return spec.Invalidf("%d labels for %d nodes", len(g.labels), g.Nodes())
	}
	for v, label := range g.labels {
		if label < NoLabel || int(label) >= len(g.classes) {
			return spec.Invalidf("node %s has class number %d of %d", g.ID(int32(v)), label, len(g.classes))
		}
	}
	return nil
}

// check vouches for adjacency lists that Build did not make.
func (a *adjacency) check() error {
	if err := checkNodeCount(a.Nodes()); err != nil {
		return err
	}
	if !partitions(a.starts, len(a.ends)) {
		return spec.Invalidf("the adjacency lists overlap")
	}
	err := checkEachNode(a.Nodes(), func(v int32) error {
		if !ascendsWithin(a.Neighbors(v), a.Nodes()) || a.HasEdge(v, v) {
			return spec.Invalidf("the neighbours of node %d are not distinct, ascending other nodes", v)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if !a.symmetric() {
		return spec.Invalidf("some edges are listed at one end only")
	}
	return nil
}

// checkEachNode returns the error of the lowest node that has one.
func checkEachNode(nodes int, check func(v int32) error) error {
	errs := make([]error, (nodes+nodesPerTask-1)/nodesPerTask)
	parallel.For(nodes, nodesPerTask, func(lo, hi int) {
		var err error
		for v := lo; v < hi && err == nil; v++ {
			err = check(int32(v))
		}
		errs[lo/nodesPerTask] = err
	})
	return cmp.Or(errs...)
}

// symmetric compares sums of a 64-bit hash over the entries above and below the diagonal. That
// reads the lists in order, where looking up each mirror entry would miss the cache.
func (a *adjacency) symmetric() bool {
	var total atomic.Uint64
	parallel.For(a.Nodes(), nodesPerTask, func(lo, hi int) {
		var balance uint64
		for u := int32(lo); u < int32(hi); u++ {
			for _, v := range a.Neighbors(u) {
				h := (uint64(min(u, v))<<32 | uint64(max(u, v))) * 0x9e3779b97f4a7c15
				h = (h ^ h>>32) * 0xd6e8feb86659fd93
				h ^= h >> 32
				if u > v {
					h = -h
				}
				balance += h
			}
		}
		total.Add(balance)
	})
	return total.Load() == 0
}

// partitions reports whether starts cuts [0, total) into consecutive ranges.
func partitions(starts []int64, total int) bool {
	return len(starts) > 0 && starts[0] == 0 && starts[len(starts)-1] == int64(total) && slices.IsSorted(starts)
}

// ascendsWithin reports whether list is strictly ascending within [0, limit).
func ascendsWithin(list []int32, limit int) bool {
	previous := int32(-1)
	for _, x := range list {
		if x <= previous {
			return false
		}
		previous = x
	}
	return int(previous) < limit
}
