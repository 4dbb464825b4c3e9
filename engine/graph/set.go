package graph

import (
	"iter"
	"slices"
)

// A Set is a set of nodes, with one bit for each node of the graph. Clearing it takes time in
// proportion to its members, so that one Set serves many small searches of a large graph.
type Set struct {
	bits    []uint64
	members []int32
}

// NewSet returns an empty set for a graph of that many nodes.
func NewSet(nodes int) Set { return Set{bits: make([]uint64, (nodes+63)/64)} }

// Has reports whether v is a member.
func (s *Set) Has(v int32) bool { return s.bits[v>>6]&(1<<(v&63)) != 0 }

// Members returns the members. The slice is valid until the set changes.
func (s *Set) Members() []int32 { return s.members }

// Append makes v the last member, and reports whether it was new.
func (s *Set) Append(v int32) bool {
	if s.Has(v) {
		return false
	}
	s.bits[v>>6] |= 1 << (v & 63)
	s.members = append(s.members, v)
	return true
}

// Toggle adds or removes v. The members must be ascending, and stay so.
func (s *Set) Toggle(v int32) {
	s.bits[v>>6] ^= 1 << (v & 63)
	s.members = toggle(s.members, v)
}

func toggle(sorted []int32, v int32) []int32 {
	i, found := slices.BinarySearch(sorted, v)
	if found {
		return slices.Delete(sorted, i, i+1)
	}
	return slices.Insert(sorted, i, v)
}

// Clear removes every member.
func (s *Set) Clear() {
	for _, v := range s.members {
		s.bits[v>>6] = 0
	}
	s.members = s.members[:0]
}

// Among yields, in ascending order, the members that are in list. Both must be ascending. A hub's
// long list is searched, not read.
func (s *Set) Among(list []int32) iter.Seq[int32] {
	const searchCost = 16 // entries that can be read in the time of one binary search
	return func(yield func(int32) bool) {
		if len(list) <= searchCost*len(s.members) {
			for _, v := range list {
				if s.Has(v) && !yield(v) {
					return
				}
			}
			return
		}
		for _, v := range s.members {
			if _, found := slices.BinarySearch(list, v); found && !yield(v) {
				return
			}
		}
	}
}
