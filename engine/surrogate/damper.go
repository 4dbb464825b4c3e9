package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// A damper shrinks vectors along the mean row of a table. The model has no bias, so its features
// cannot be centred, and a large mean would drown the differences between classes and stall the
// optimiser. The map is symmetric: weights fitted to damped rows, once damped, fit the original.
type damper struct {
	direction []float64 // of length 1, or zero
	factor    float64
}

// newDamper leaves the mean's direction at most as much energy as the others have for each class.
func newDamper(rows simd.Table, classes int) damper {
	d := damper{direction: make([]float64, rows.Stride), factor: 1}
	rows.AddRows(d.direction, firstIndices(height(rows)))
	length := floats.Norm(d.direction, 2)
	if length == 0 {
		return d
	}
	scale(d.direction, 1/length)
	var along, total float64
	for row := range slices.Chunk(rows.Data, rows.Stride) {
		share := floats.Dot(row, d.direction)
		along += share * share
		total += floats.Dot(row, row)
	}
	// The floor keeps rounding errors from passing for features when all rows are parallel.
	const floor = 1e-10
	d.factor = math.Sqrt(min(max((total-along)/float64(classes)/along, floor), 1))
	return d
}

func (d damper) dampRows(t simd.Table) {
	forEachRow(height(t), func(i int32) {
		floats.AddScaled(t.Row(i), (d.factor-1)*floats.Dot(t.Row(i), d.direction), d.direction)
	})
}

func (d damper) dampColumns(t simd.Table) {
	rows, shares := firstIndices(height(t)), make([]float64, t.Stride)
	t.AddScaledRows(shares, rows, d.direction)
	for _, i := range rows {
		floats.AddScaled(t.Row(i), (d.factor-1)*d.direction[i], shares)
	}
}
