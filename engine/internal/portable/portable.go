// Package portable holds functions that, unlike those of package math, give the same bits on every
// processor, so that all workers give the same answers.
package portable

import "math"

// Log is the natural logarithm of a positive number.
func Log(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = 2*fraction, exponent-1
	}
	// ln f = 2·artanh z = 2·(z + z³/3 + z⁵/5 + ...), and |z| < 0.18.
	z := (fraction - 1) / (fraction + 1)
	square, series := z*z, 0.0
	for _, c := range [...]float64{1. / 21, 1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9, 1. / 7, 1. / 5, 1. / 3, 1} {
		series = float64(series*square) + c
	}
	return float64(2*z*series) + float64(float64(exponent)*math.Ln2)
}
