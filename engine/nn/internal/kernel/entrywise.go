package kernel

import "math"

// In this file all slices have the length of dst, and dst may be any of the others.

// Mix sets dst to α·a + β·b.
func Mix(dst []float32, alpha float32, a []float32, beta float32, b []float32) {
	if !hasAVX2 {
		mix(dst, alpha, a, beta, b)
		return
	}
	mixAVX2(dst, a[:len(dst)], b[:len(dst)], []float32{alpha, beta})
}

func mix(dst []float32, alpha float32, a []float32, beta float32, b []float32) {
	for i := range dst {
		dst[i] = float32(alpha*a[i]) + float32(beta*b[i])
	}
}

// Gate sets dst to x where gate is positive, and to slope·x elsewhere.
func Gate(dst, x, gate []float32, slope float32) {
	if !hasAVX2 {
		gateGo(dst, x, gate, slope)
		return
	}
	gateAVX2(dst, x[:len(dst)], gate[:len(dst)], []float32{0, slope})
}

func gateGo(dst, x, gate []float32, slope float32) {
	for i := range dst {
		if gate[i] > 0 {
			dst[i] = x[i]
		} else {
			dst[i] = slope * x[i]
		}
	}
}

// An entry's fate in [Drop] is a hash of its position, so no mask need be kept for the backward pass.
const dropStep, dropMix1, dropMix2 uint32 = 0x9e3779b9, 0x7feb352d, 0x846ca68b

// Drop sets a share of dst to zero, chosen by the seed, and the rest to x/(1−share).
func Drop(dst, x []float32, share float32, seed uint32) {
	scale, bar := 1/(1-share), int32(int64(float64(share)*(1<<32))+math.MinInt32)
	if !hasAVX2 {
		drop(dst, x, scale, bar, seed)
		return
	}
	step := dropStep
	constants := [Lanes + 5]uint32{Lanes: Lanes * step, dropMix1, dropMix2, uint32(bar), math.Float32bits(scale)}
	for i := range uint32(Lanes) {
		constants[i] = seed + i*step
	}
	dropAVX2(dst, x[:len(dst)], constants[:])
}

func drop(dst, x []float32, scale float32, bar int32, seed uint32) {
	for i := range dst {
		hash := seed + uint32(i)*dropStep
		hash = (hash ^ hash>>16) * dropMix1
		hash = (hash ^ hash>>15) * dropMix2
		if int32(hash) > bar {
			dst[i] = scale * x[i]
		} else {
			dst[i] = 0
		}
	}
}

// expLimit keeps results, and the gradients made from them, clear of the slow subnormal numbers.
const expLimit = 60

// expConstants holds the limits; log₂e; a number whose addition rounds to an integer; ln 2 in two
// parts, of which the first has few bits; and the series of eˣ.
var expConstants = [...]float32{
	-expLimit, expLimit, math.Log2E, 3 << 22, 0.693359375, math.Ln2 - 0.693359375,
	1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1,
}

// Exp sets dst to eˣ, with x clamped to ±60.
func Exp(dst, x []float32) {
	if !hasAVX2 {
		exp(dst, x)
		return
	}
	expAVX2(dst, x[:len(dst)], expConstants[:])
}

func exp(dst, x []float32) {
	c := &expConstants
	for i := range dst {
		r := min(max(x[i], c[0]), c[1])
		shifted := float32(r*c[2]) + c[3]
		n := shifted - c[3]
		r = r - float32(n*c[4]) - float32(n*c[5])
		series := c[6]
		for _, term := range c[7:] {
			series = float32(series*r) + term
		}
		dst[i] = math.Float32frombits(math.Float32bits(series) + math.Float32bits(shifted)<<23)
	}
}

// An AdamStep holds the numbers of one step of Adam.
type AdamStep struct {
	Decay                  float32 // the multiple of a weight that its gradient gains
	MeanKeep, MeanGain     float32
	SquareKeep, SquareGain float32
	Rate, Epsilon          float32 // with the bias corrections folded in
}

// Apply updates the weights, and the running means of their gradients and of the squares of those.
func (s AdamStep) Apply(weights, gradient, mean, square []float32) {
	if !hasAVX2 {
		s.apply(weights, gradient, mean, square)
		return
	}
	n := len(weights)
	adamAVX2(weights, gradient[:n], mean[:n], square[:n], []float32{s.Decay, s.MeanKeep, s.MeanGain, s.SquareKeep, s.SquareGain, s.Rate, s.Epsilon})
}

func (s AdamStep) apply(weights, gradient, mean, square []float32) {
	for i, w := range weights {
		g := gradient[i] + float32(s.Decay*w)
		mean[i] = float32(s.MeanKeep*mean[i]) + float32(s.MeanGain*g)
		square[i] = float32(s.SquareKeep*square[i]) + float32(s.SquareGain*float32(g*g))
		weights[i] = w - float32(s.Rate*mean[i])/(float32(math.Sqrt(float64(square[i])))+s.Epsilon)
	}
}
