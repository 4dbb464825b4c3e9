package nettack

import "slices"

// A Shard is part Index of Count equal parts of the far ends, and of the features.
type Shard struct{ Index, Count int }

// Whole is the shard that holds every candidate.
var Whole = Shard{Index: 0, Count: 1}

// Blocks cuts a shard into the parts that a batch of queries should visit one after another. An
// exhaustive scan is bound by memory, so each of its parts is small enough to stay in the cache.
func (p *Problem) Blocks(shard Shard) []Shard {
	const scannedBytesPerClass, cacheBytes = 8, 3 << 20
	blocks := []Shard{shard}
	if p.spec.Exhaustive {
		blocks = make([]Shard, 1+p.Graph.Nodes()*p.classes*scannedBytesPerClass/(cacheBytes*shard.Count))
	}
	for i := range blocks {
		blocks[i] = Shard{Index: shard.Index*len(blocks) + i, Count: shard.Count * len(blocks)}
	}
	return blocks
}

// A span is the indices from lo up to hi.
type span struct{ lo, hi int32 }

func (s Shard) of(n int) span {
	return span{int32(n * s.Index / s.Count), int32(n * (s.Index + 1) / s.Count)}
}

func (s span) has(i int32) bool { return s.lo <= i && i < s.hi }

// within returns the range of the ascending list that lies in the span.
func (s span) within(list []int32) (from, to int) {
	if len(list) == 0 || s.has(list[0]) && s.has(list[len(list)-1]) {
		return 0, len(list)
	}
	from, _ = slices.BinarySearch(list, s.lo)
	to, _ = slices.BinarySearch(list, s.hi)
	return from, to
}

func (s span) clip(list []int32) []int32 {
	from, to := s.within(list)
	return list[from:to]
}

// any tries the indices in ascending order, and reports whether one succeeded.
func (s span) any(succeeds func(int32) bool) bool {
	for i := s.lo; i < s.hi; i++ {
		if succeeds(i) {
			return true
		}
	}
	return false
}
