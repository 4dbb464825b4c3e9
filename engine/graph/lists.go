package graph

import (
	"iter"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/graphsiege/graphsiege/engine/internal/large"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
)

// This file turns arcs into sorted, simple, symmetric adjacency lists.

// Arcs returns each edge from both its ends, as [Parts] holds them.
func (a *adjacency) Arcs() []int32 {
	arcs := make([]int32, 0, 4*a.Edges())
	for u := range int32(a.Nodes()) {
		for _, v := range a.Neighbors(u) {
			arcs = append(arcs, u, v)
		}
	}
	return arcs
}

// batchArcs is few enough to stay in the first cache.
const batchArcs = 1024

// reversed yields the arcs, each turned round, some at a time.
func (a *adjacency) reversed(yield func(arcs []int32) bool) {
	var arcs [2 * batchArcs]int32
	u := 0
	for first := 0; first < len(a.ends); first += batchArcs {
		ends := a.ends[first:min(first+batchArcs, len(a.ends))]
		for i, v := range ends {
			for int64(first+i) == a.starts[u+1] {
				u++
			}
			arcs[2*i], arcs[2*i+1] = v, int32(u)
		}
		if !yield(arcs[:2*len(ends)]) {
			return
		}
	}
}

type arc struct{ from, to int32 }

// inBatches gives each core a range of nodes, and calls visit there on the arcs that leave it, in
// order. In a loop over a batch, the waits for scattered memory overlap.
func inBatches(nodes int, source iter.Seq[[]int32], visit func([]arc)) {
	const mostRanges, leastNodes = 8, 1 << 16 // every range reads all the arcs
	parallel.For(nodes, max(nodes/min(runtime.GOMAXPROCS(0), mostRanges)+1, leastNodes), func(lo, hi int) {
		batch := new([batchArcs]arc)
		for arcs := range source {
			for some := range slices.Chunk(arcs, 2*batchArcs) {
				visit(leaving(batch, some, int32(lo), uint32(hi-lo)))
			}
		}
	})
}

// leaving picks the arcs from so many nodes, without a branch that would go either way at random.
func leaving(dst *[batchArcs]arc, arcs []int32, first int32, nodes uint32) []arc {
	count := uint64(0)
	for i := 1; i < len(arcs); i += 2 {
		dst[count%batchArcs] = arc{arcs[i-1], arcs[i]}
		count += (uint64(uint32(arcs[i-1]-first)) - uint64(nodes)) >> 63
	}
	return dst[:count]
}

// collect groups arcs by their first end, and keeps their order within a group.
func collect(nodes int, source iter.Seq[[]int32]) *adjacency {
	// Counting two places ahead lets starts[u+1] serve as u's cursor, and end as the next start.
	starts := large.Make[int64](nodes + 2)
	inBatches(nodes, source, func(batch []arc) {
		counts := starts[2:]
		for _, a := range batch {
			counts[a.from]++
		}
	})
	accumulate(starts)
	ends := large.Make[int32](int(starts[nodes+1]))
	inBatches(nodes, source, func(batch []arc) {
		cursors, ends := starts[1:], ends
		for _, a := range batch {
			ends[cursors[a.from]] = a.to
			cursors[a.from]++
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
	out := &adjacency{starts: large.Make[int64](len(a.starts)), ends: large.Make[int32](len(a.ends) + len(b.ends))}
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
