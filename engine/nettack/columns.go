package nettack

import (
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// columns is a float32 copy of a table, stored class by class for SIMD scans. Only differences
// between classes matter, so each row is stored less its first entry, which saves precision.
type columns struct {
	rows int
	data []float32
}

// resize makes room for the rows, and leaves their contents undefined.
func (c *columns) resize(rows, classes int) {
	c.rows, c.data = rows, slices.Grow(c.data[:0], rows*classes)[:rows*classes]
}

func (c *columns) setRow(i int, row []float64) {
	for class, x := range row {
		c.data[class*c.rows+i] = float32(x - row[0])
	}
}

func (c *columns) column(class int32) []float32 { return c.data[int(class)*c.rows:][:c.rows] }

// gap returns, for each row, the label's entry minus the rival's.
func (c *columns) gap(label, rival int32) simd.Gap {
	return simd.Gap{Plus: c.column(label), Minus: c.column(rival)}
}

// float32Error bounds, with room to spare, the relative error of a handful of float32 operations.
const float32Error = 1.0 / (1 << 19)

// roundingError bounds how far a gap in the rows from lo up to hi may be off when a filter uses it.
func (c *columns) roundingError(lo, hi int) float64 {
	var largest uint32 // magnitudes compare as their bits do, and integers compare faster
	for start := 0; start < len(c.data); start += c.rows {
		for _, x := range c.data[start+lo : start+hi] {
			largest = max(largest, math.Float32bits(x)&^(1<<31))
		}
	}
	return float32Error * float64(math.Float32frombits(largest))
}
