package graph

import (
	"iter"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/graphsiege/graphsiege/engine/internal/parallel"
)

// This file turns arcs into sorted, simple, symmetric adjacency lists.

// Arcs yields each edge from both its ends.
func (a *adjacency) Arcs(yield func(int32, int32) bool) {
	for u := range int32(a.Nodes()) {
		for _, v := range a.Neighbors(u) {
			if !yield(u, v) {
				return
			}
		}
	}
}

func (a *adjacency) reversed(yield func(int32, int32) bool) {
	for u := range int32(a.Nodes()) {
		for _, v := range a.Neighbors(u) {
			if !yield(v, u) {
				return
			}
		}
	}
}

const batchArcs = 1024

type arc struct{ from, to int32 }

// inBatches gives each core a range of nodes, and calls visit there on the arcs that leave it, in
// order. In a loop over a batch, the waits for scattered memory overlap.
func inBatches(nodes int, arcs iter.Seq2[int32, int32], visit func([]arc)) {
	const mostRanges, leastNodes = 8, 1 << 16 // every range reads all the arcs
	parallel.For(nodes, max(nodes/min(runtime.GOMAXPROCS(0), mostRanges)+1, leastNodes), func(lo, hi int) {
		var batch [batchArcs]arc
		count, first, span := 0, int32(lo), uint32(hi-lo)
		for u, v := range arcs {
			if batch[count] = (arc{u, v}); uint32(u-first) < span {
				count++
			}
			if count == len(batch) {
				visit(batch[:])
				count = 0
			}
		}
		visit(batch[:count])
	})
}

// collect groups arcs by their first end, and keeps their order within a group.
func collect(nodes int, arcs iter.Seq2[int32, int32]) *adjacency {
	// Counting two places ahead lets starts[u+1] serve as u's cursor, and end as the next start.
	starts := make([]int64, nodes+2)
	inBatches(nodes, arcs, func(batch []arc) {
		for _, a := range batch {
			starts[int(a.from)+2]++
		}
	})
	accumulate(starts)
	ends := make([]int32, starts[nodes+1])
	inBatches(nodes, arcs, func(batch []arc) {
		var places [batchArcs]int64
		for i, a := range batch {
			places[i] = starts[a.from+1]
			starts[a.from+1]++
		}
		for i, a := range batch {
			ends[places[i]] = a.to
		}
	})
	return &adjacency{starts: starts[:nodes+1], ends: ends}
}

func accumulate(counts []int64) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// simplify sorts each list, and drops and counts its self loops and its other repeats.
func (a *adjacency) simplify() (loops, repeats int) {
	var faulty atomic.Bool
	parallel.For(a.Nodes(), nodesPerTask, func(lo, hi int) {
		for v := int32(lo); v < int32(hi); v++ {
			list := a.Neighbors(v)
			if !ascendsWithin(list, a.Nodes()) {
				slices.Sort(list)
			}
			if !faulty.Load() && (!ascendsWithin(list, a.Nodes()) || slices.Contains(list, v)) {
				faulty.Store(true)
			}
		}
	})
	if !faulty.Load() {
		return 0, 0
	}
	kept := 0
	for u := range int32(a.Nodes()) {
		list, previous := a.Neighbors(u), int32(-1)
		a.starts[u] = int64(kept)
		for _, v := range list {
			switch v {
			case u:
				loops++
			case previous:
				repeats++
			default:
				a.ends[kept], previous = v, v
				kept++
			}
		}
	}
	a.starts[a.Nodes()] = int64(kept)
	a.ends = a.ends[:kept]
	return loops, repeats
}

// union merges two sets of sorted lists.
func (a *adjacency) union(b *adjacency) *adjacency {
	// Each task writes where it would if no lists overlapped, and the gaps are closed afterwards.
	out := &adjacency{starts: make([]int64, len(a.starts)), ends: make([]int32, len(a.ends)+len(b.ends))}
	parallel.For(a.Nodes(), nodesPerTask, func(lo, hi int) {
		dst := out.ends[a.starts[lo]+b.starts[lo]:]
		for v := int32(lo); v < int32(hi); v++ {
			length := merge(dst, a.Neighbors(v), b.Neighbors(v))
			out.starts[v+1], dst = int64(length), dst[length:]
		}
	})
	accumulate(out.starts)
	for lo := 0; lo < a.Nodes(); lo += nodesPerTask {
		if written := a.starts[lo] + b.starts[lo]; written != out.starts[lo] {
			copy(out.ends[out.starts[lo]:out.starts[min(lo+nodesPerTask, a.Nodes())]], out.ends[written:])
		}
	}
	out.ends = out.ends[:out.starts[a.Nodes()]]
	return out
}

// merge writes the union of two ascending lists, and returns its length.
func merge(dst, a, b []int32) int {
	i, j, n := 0, 0, 0
	for ; i < len(a) && j < len(b); n++ {
		// Sign bits stand in for branches, which would go either way at random.
		x, y := a[i], b[j]
		dst[n] = min(x, y)
		i += 1 - int(uint32(y-x)>>31)
		j += 1 - int(uint32(x-y)>>31)
	}
	n += copy(dst[n:], a[i:])
	return n + copy(dst[n:], b[j:])
}
