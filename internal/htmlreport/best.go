package htmlreport

import (
	"cmp"
	"slices"
)

// best keeps the items of a stream that score highest; of equals, the earliest.
type best[T any] struct {
	limit   int
	entries []scored[T]
	trimmed bool // entries[:limit] is sorted, so its last is the score to beat
}

type scored[T any] struct {
	score float64
	item  T
}

// offer builds the item only if it has a chance to be kept.
func (b *best[T]) offer(score float64, item func() T) {
	if b.trimmed && score <= b.entries[b.limit-1].score {
		return
	}
	if b.entries = append(b.entries, scored[T]{score, item()}); len(b.entries) == 2*b.limit {
		b.trim()
	}
}

func (b *best[T]) trim() {
	slices.SortStableFunc(b.entries, func(x, y scored[T]) int { return cmp.Compare(y.score, x.score) })
	if len(b.entries) >= b.limit {
		b.entries, b.trimmed = b.entries[:b.limit], true
	}
}

// items returns what is kept, best first.
func (b *best[T]) items() []T {
	b.trim()
	items := make([]T, len(b.entries))
	for i, e := range b.entries {
		items[i] = e.item
	}
	return items
}
