package nettack

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// shortlistBytes bounds the cache, which grows with the square of the classes.
const shortlistBytes = 256 << 20

// shortlists cache, for each label, rival class and band, the nodes that pull hardest from the
// label towards the rival. All is built on first use. Once the cache is full, searches scan.
type shortlists struct {
	tables  *Tables
	byLabel []func() *labelIndex
	free    atomic.Int64 // bytes
}

// A labelIndex holds the extremes of the gaps between one label and each rival.
type labelIndex struct {
	overall []extremes // by rival
	cells   []cell     // by band, then rival
}

type extremes struct{ minA, minB, maxB float32 }

type cell struct {
	extremes
	lists [rankings]atomic.Pointer[[]entry]
}

// A ranking is the order of a shortlist.
type ranking int

const (
	lowestA ranking = iota
	lowestB
	highestB
	rankings
)

// An entry is a node with its gaps, so that a walk need not visit the columns.
type entry struct {
	node int32
	a, b float32
}

func (s *shortlists) init(t *Tables, bytes int64) {
	s.tables = t
	s.free.Store(bytes)
	s.byLabel = make([]func() *labelIndex, t.classes)
	for label := range s.byLabel {
		s.byLabel[label] = sync.OnceValue(func() *labelIndex { return s.index(int32(label)) })
	}
}

func (s *shortlists) reserve(count int, size uintptr) bool {
	bytes := int64(count) * int64(size)
	return s.free.Load() >= bytes && s.free.Add(-bytes) >= 0
}

// index returns nil if the cache is full.
func (s *shortlists) index(label int32) *labelIndex {
	t := s.tables
	if !s.reserve(len(t.bands)*t.classes, unsafe.Sizeof(cell{})) {
		return nil
	}
	inf := float32(math.Inf(1))
	x := &labelIndex{
		overall: slices.Repeat([]extremes{{minA: inf, minB: inf, maxB: -inf}}, t.classes),
		cells:   make([]cell, len(t.bands)*t.classes),
	}
	for i, band := range t.bands {
		for rival := range int32(t.classes) {
			var e extremes
			e.minA, _ = t.a.gap(label, rival).Slice(band.from, band.to).Range()
			e.minB, e.maxB = t.b.gap(label, rival).Slice(band.from, band.to).Range()
			x.cell(i, rival).extremes = e
			all := &x.overall[rival]
			*all = extremes{min(all.minA, e.minA), min(all.minB, e.minB), max(all.maxB, e.maxB)}
		}
	}
	return x
}

func (x *labelIndex) cell(band int, rival int32) *cell {
	return &x.cells[band*len(x.overall)+int(rival)]
}

// list returns more than the first beyond nodes of a band in the given ranking. A list grows when
// walks outrun it, and always keeps its order. It is nil if the cache is full, or if walking that
// far would be slower than a scan.
func (s *shortlists) list(c *cell, by ranking, beyond int, band *band, label, rival int32) []entry {
	if list := c.lists[by].Load(); list != nil && len(*list) > beyond {
		return *list
	}
	const growth, walkPerScanCost = 4, 128
	t := s.tables
	length := max(t.shortlistLength, growth*beyond)
	if beyond > (band.to-band.from)/walkPerScanCost || !s.reserve(length-beyond, unsafe.Sizeof(entry{})) {
		return nil
	}
	a, b := t.a.gap(label, rival), t.b.gap(label, rival)
	key := [rankings]simd.Gap{lowestA: a, lowestB: b, highestB: b.Negated()}[by]
	list := make([]entry, 0, length)
	for _, r := range lowest(key, band.from, band.to, length) {
		i := r.position()
		list = append(list, entry{node: t.order[i], a: a.At(i), b: b.At(i)})
	}
	c.lists[by].Store(&list)
	return list
}

// A ranked packs a key and a position into an integer that sorts by both.
type ranked uint64

func rank(key float32, position int) ranked {
	bits := math.Float32bits(key + 0) // −0 ties with 0
	return ranked(bits^(uint32(int32(bits)>>31)|1<<31))<<32 | ranked(position)
}

func (r ranked) position() int { return int(uint32(r)) }

// lowest returns the count lowest entries of key between two positions, in ascending order.
// The SIMD filter skips all that cannot displace one of those kept so far.
func lowest(key simd.Gap, from, to, count int) []ranked {
	filter := simd.Filter{Scaled: key, Low: 1, High: 1}
	kept := make([]ranked, 0, 2*count)
	bar := float32(math.Inf(1))
	for i := filter.Next(from, to, bar); i < to; i = filter.Next(i+1, to, bar) {
		if kept = append(kept, rank(key.At(i), i)); len(kept) == 2*count {
			slices.Sort(kept)
			kept = kept[:count]
			bar = math.Nextafter32(key.At(kept[count-1].position()), float32(math.Inf(-1)))
		}
	}
	slices.Sort(kept)
	return kept[:min(len(kept), count)]
}
