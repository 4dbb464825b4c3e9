package spectrum

import (
	"math"
	"slices"
)

// A square is a small dense matrix, or a list of as many vectors as each has entries.
type square [][]float64

func newSquare(n int) square { return slices.Collect(slices.Chunk(make([]float64, n*n), n)) }

func identity(n int) square {
	m := newSquare(n)
	for i := range m {
		m[i][i] = 1
	}
	return m
}

// inverseCholesky takes the inner products of some vectors, and returns the combinations of them
// that are orthonormal. Condition is 1 for orthogonal vectors, and grows as 1/angle² as one nears
// the span of the others; the combinations are off by about condition·10⁻¹². It overwrites gram.
func inverseCholesky(gram square) (combinations square, condition float64) {
	const shift = 1e-12 // outweighs rounding, so that every pivot is positive
	combinations = identity(len(gram))
	squaredNorms := make([]float64, len(gram))
	for i, row := range gram {
		squaredNorms[i] = row[i]
		combination := combinations[i][:i+1]
		for j := range i {
			row[j] = (row[j] - dot(row[:j], gram[j])) / gram[j][j]
			addScaled(combination[:j+1], -row[j], combinations[j])
		}
		row[i] = math.Sqrt(float64(row[i]*(1+shift)) - dot(row[:i], row))
		divide(combination, row[i])

		var weight float64
		for j, c := range combination {
			weight += float64(c * c * squaredNorms[j])
		}
		condition = max(condition, weight)
	}
	return combinations, condition
}

// dot returns the inner product of x and the start of y.
func dot(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for i := range x {
		sum += float64(x[i] * y[i])
	}
	return sum
}

// addScaled adds factor times the start of x to dst.
func addScaled(dst []float64, factor float64, x []float64) {
	x = x[:len(dst)]
	for i := range dst {
		dst[i] += float64(factor * x[i])
	}
}

func divide(dst []float64, by float64) {
	for i := range dst {
		dst[i] /= by
	}
}
