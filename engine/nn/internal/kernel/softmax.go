package kernel

import "slices"

// Softmax sets each row of dst to the softmax of the first columns of that row of x, and its other
// entries to zero. Both have rows of the given width, which is columns rounded up.
func Softmax(dst, x []float32, width, columns int) {
	if !hasAVX2 {
		softmax(dst, x, width, columns)
		return
	}
	unpadded := make([]int32, width)
	for k := range columns {
		unpadded[k] = -1
	}
	lowerAVX2(dst, x[:len(dst)], unpadded, width, len(dst)/width)
	Exp(dst, dst)
	normalizeAVX2(dst, dst, unpadded, width, len(dst)/width)
}

func softmax(dst, x []float32, width, columns int) {
	for i := 0; i < len(dst); i += width {
		row, highest := dst[i:][:columns], slices.Max(x[i:][:columns])
		for k := range row {
			row[k] = x[i+k] - highest
		}
		exp(row, row)
		var sums lanes
		for k, e := range row {
			sums[k%Lanes] += e
		}
		for k, sum := 0, sums.total(); k < columns; k++ {
			row[k] /= sum
		}
		clear(dst[i+columns : i+width])
	}
}
