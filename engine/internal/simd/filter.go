package simd

// block is the number of entries that the assembly takes at a time.
const block = 16

// A Gap is the difference of two columns of equal length, Plus[i] − Minus[i].
type Gap struct{ Plus, Minus []float32 }

// At returns entry i.
func (g Gap) At(i int) float32 { return g.Plus[i] - g.Minus[i] }

// Slice returns the entries from lo up to hi.
func (g Gap) Slice(lo, hi int) Gap { return Gap{g.Plus[lo:hi], g.Minus[lo:hi]} }

// Negated returns the gap the other way round.
func (g Gap) Negated() Gap { return Gap{g.Minus, g.Plus} }

// Range returns the lowest and the highest entry of a gap that has any.
func (g Gap) Range() (low, high float32) {
	low, high = g.At(0), g.At(0)
	whole := 0
	if hasAVX2 && len(g.Plus) >= block {
		whole = len(g.Plus) / block * block
		low, high = rangeAVX2(g.Plus[:whole], g.Minus[:whole])
	}
	for i := whole; i < len(g.Plus); i++ {
		low, high = min(low, g.At(i)), max(high, g.At(i))
	}
	return low, high
}

// A Filter bounds Offset[i] + s·Scaled[i] from below, for a scale s that is only known to lie
// between Low and High. An empty Offset counts as zero.
type Filter struct {
	Offset, Scaled Gap
	Low, High      float32
}

// Bound returns the least that entry i can be.
func (f *Filter) Bound(i int) float32 {
	x := f.Scaled.At(i)
	bound := min(float32(f.Low*x), float32(f.High*x))
	if len(f.Offset.Plus) > 0 {
		bound += f.Offset.At(i)
	}
	return bound
}

// Next returns the first i in [from, to) whose bound is at most bar, or else to.
func (f *Filter) Next(from, to int, bar float32) int {
	if whole := (to - from) / block * block; hasAVX2 && whole > 0 {
		scaled := f.Scaled.Slice(from, from+whole)
		var skipped int
		if len(f.Offset.Plus) > 0 {
			offset := f.Offset.Slice(from, from+whole)
			skipped = nextWithOffsetAVX2(scaled.Plus, scaled.Minus, offset.Plus, offset.Minus, f.Low, f.High, bar)
		} else {
			skipped = nextAVX2(scaled.Plus, scaled.Minus, f.Low, f.High, bar)
		}
		if from += skipped; skipped < whole {
			return from
		}
	}
	return f.next(from, to, bar)
}

func (f *Filter) next(from, to int, bar float32) int {
	for from < to && f.Bound(from) > bar {
		from++
	}
	return from
}
