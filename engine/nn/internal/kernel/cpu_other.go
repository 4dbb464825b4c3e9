//go:build !amd64 || purego

package kernel

// With these false constants, the compiler drops every call to the functions below.
const hasAVX2, hasAVX512 = false, false

var (
	gatherAVX2                                      func(byRow, plus, byColumn []float32, width, plusStep int, starts []int64, indices []int32, weights []float32)
	scatterAVX2, dotsAVX2                           func(byRow, byColumn []float32, width int, starts []int64, indices []int32, weights []float32)
	multiply8AVX2, multiply16AVX2, multiply16AVX512 func(dst, plus, a, b, next []float32, dstStep, plusStep, rowStep, innerStep, bStep, inner, tiles int)
	lowerAVX2, normalizeAVX2                        func(dst, x []float32, unpadded []int32, width, rows int)
	mixAVX2, gateAVX2                               func(dst, a, b, constants []float32)
	dropAVX2                                        func(dst, x []float32, constants []uint32)
	expAVX2                                         func(dst, x, constants []float32)
	adamAVX2                                        func(dst, gradient, mean, square, constants []float32)
)
