//go:build !amd64 || purego

package simd

// With hasAVX2 a false constant, the compiler drops every call to the functions below.
const hasAVX2 = false

var (
	addRowsAVX2        func(dst, table []float64, rows []int32)
	addScaledRowsAVX2  func(dst, table []float64, rows []int32, scales []float64)
	rangeAVX2          func(plus, minus []float32) (low, high float32)
	nextAVX2           func(plus, minus []float32, low, high, bar float32) int
	nextWithOffsetAVX2 func(plus, minus, offsetPlus, offsetMinus []float32, low, high, bar float32) int
)
