package spectrum

import (
	"github.com/graphsiege/graphsiege/engine/internal/large"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

const (
	// panelWidth is the most that simd keeps in registers.
	panelWidth = 32
	// tileRows of a panel fit in the first cache.
	tileRows = 64
)

// A block is a matrix cut into panels of columns, the last padded with zeros. A panel can go through
// a whole filter alone, and so stays in a cache that the block would overflow.
type block []simd.Table

func wholePanels(columns int) int { return (columns + panelWidth - 1) / panelWidth * panelWidth }

func newBlock(rows, columns int) block {
	b := make(block, wholePanels(columns)/panelWidth)
	for j := range b {
		b[j] = simd.Table{Stride: panelWidth, Data: large.Make[float64](rows * panelWidth)}
	}
	return b
}

func fromColumns(columns square) block {
	b := newBlock(len(columns), len(columns))
	for c, column := range columns {
		for i, x := range column {
			b[c/panelWidth].Data[i*panelWidth+c%panelWidth] = x
		}
	}
	return b
}

func (b block) rows() int { return len(b[0].Data) / panelWidth }

func (b block) forPanels(body func(j int)) { parallel.For(len(b), 1, func(j, _ int) { body(j) }) }

// rowTo fills dst with the start of row i.
func (b block) rowTo(dst []float64, i int) {
	for c := 0; c < len(dst); c += panelWidth {
		copy(dst[c:], b[c/panelWidth].Row(int32(i)))
	}
}

// table returns a copy of the first columns.
func (b block) table(columns int) simd.Table {
	t := simd.NewTable(b.rows(), columns)
	for i := range b.rows() {
		b.rowTo(t.Row(int32(i))[:columns], i)
	}
	return t
}

// square returns a copy of a block with as many columns as rows.
func (b block) square() square {
	m := newSquare(b.rows())
	for i, row := range m {
		b.rowTo(row, i)
	}
	return m
}

// times returns b·w for a square w.
func (b block) times(w block) block {
	dst := newBlock(b.rows(), w.rows())
	productTo(dst, b, w)
	return dst
}

// productTo sets dst to x·w.
func productTo(dst, x, w block) {
	indices := upTo(w.rows())
	parallel.For(x.rows(), tileRows, func(lo, hi int) {
		for j, out := range dst {
			clear(out.Data[lo*panelWidth : hi*panelWidth])
			for i, in := range x {
				rows := indices[i*panelWidth:][:panelWidth]
				for v := int32(lo); v < int32(hi); v++ {
					w[j].AddScaledRows(out.Row(v), rows, in.Row(v))
				}
			}
		}
	})
}

// innerProducts returns xᵀ·y, which must be symmetric: only its lower half is computed.
func innerProducts(x, y block) square {
	m, indices := newSquare(len(x)*panelWidth), upTo(x.rows())
	x.forPanels(func(task int) {
		i := len(x) - 1 - task // the longest first
		var columns [panelWidth][tileRows]float64
		for lo := 0; lo < len(indices); lo += tileRows {
			rows := indices[lo:min(lo+tileRows, len(indices))]
			for n, v := range rows {
				for c, entry := range x[i].Row(v)[:panelWidth] {
					columns[c][n] = entry
				}
			}
			for j, panel := range y[:i+1] {
				for c := range columns {
					panel.AddScaledRows(m[i*panelWidth+c][j*panelWidth:], rows, columns[c][:])
				}
			}
		}
	})
	for i, row := range m {
		for j, entry := range row[:i] {
			m[j][i] = entry
		}
	}
	return m
}

// upTo returns 0, 1, … n−1.
func upTo(n int) []int32 {
	indices := make([]int32, n)
	for i := range indices {
		indices[i] = int32(i)
	}
	return indices
}
