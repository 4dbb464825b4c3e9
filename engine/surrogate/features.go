package surrogate

import (
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// entries returns the number of entries that x stores.
func entries(x *graph.Features) int { return max(len(x.Indices), len(x.Values)) }

// negligible is the size below which a feature would need a weight near maxWeight to matter.
const negligible = 1e-24

// columnScales returns for each feature the factor that gives its non-zero entries a mean square
// of 1, so that the penalty does not depend on units. Dense features are measured from their mean,
// which a [damper] takes care of. A negligible feature gets 0.
func columnScales(x *graph.Features) []float64 {
	if x.Binary() {
		return slices.Repeat([]float64{1}, x.Columns)
	}
	sums, squares, counts := make([]float64, x.Columns), make([]float64, x.Columns), make([]int, x.Columns)
	tally := func(column int, value float32) {
		if value != 0 {
			sums[column] += float64(value)
			squares[column] += float64(value) * float64(value)
			counts[column]++
		}
	}
	if x.Dense() {
		for row := range slices.Chunk(x.Values, x.Columns) {
			for column, value := range row {
				tally(column, value)
			}
		}
		const floor = 1e-6 // for constant features
		rows := float64(len(x.Values) / x.Columns)
		for column, sum := range sums {
			squares[column] = max(squares[column]-sum*sum/rows, floor*squares[column])
		}
	}
	for i, column := range x.Indices {
		tally(int(column), x.Values[i])
	}
	scales := make([]float64, x.Columns)
	for column, count := range counts {
		if size := math.Sqrt(squares[column] / float64(max(count, 1))); size >= negligible {
			scales[column] = 1 / size
		}
	}
	return scales
}

// copyColumns sets dst to v's features from column first on, and to 0 beyond the last.
func copyColumns(dst []float64, x *graph.Features, v int32, first int) {
	clear(dst)
	indices, values := x.Row(v)
	if x.Dense() {
		for k, value := range values[first:min(first+len(dst), x.Columns)] {
			dst[k] = float64(value)
		}
		return
	}
	i, _ := slices.BinarySearch(indices, int32(first))
	for ; i < len(indices) && int(indices[i]) < first+len(dst); i++ {
		value := float32(1)
		if values != nil {
			value = values[i]
		}
		dst[int(indices[i])-first] = float64(value)
	}
}

// transpose returns the transpose of x, which must not be dense.
func transpose(x *graph.Features) *graph.Features {
	t := &graph.Features{Columns: len(x.Starts) - 1, Starts: make([]int64, x.Columns+1), Indices: make([]int32, len(x.Indices))}
	if !x.Binary() {
		t.Values = make([]float32, len(x.Values))
	}
	for _, column := range x.Indices {
		t.Starts[column+1]++
	}
	for column := range x.Columns {
		t.Starts[column+1] += t.Starts[column]
	}
	next := slices.Clone(t.Starts)
	for v := range int32(t.Columns) {
		indices, values := x.Row(v)
		for i, column := range indices {
			t.Indices[next[column]] = v
			if values != nil {
				t.Values[next[column]] = values[i]
			}
			next[column]++
		}
	}
	return t
}
