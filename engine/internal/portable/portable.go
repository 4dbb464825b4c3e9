// Package portable holds functions that, unlike those of package math, give the same bits on every
// processor, so that all workers give the same answers.
package portable

import (
	"math"
	"slices"
)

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

// Exp returns eˣ for an x that is not positive. It stays above zero, so that a quotient of two is defined.
func Exp(x float64) float64 {
	x = max(x, -600)
	n := math.Round(x * math.Log2E)
	r, series := x-float64(n*math.Ln2), 1.0
	for k := 14.0; k > 0; k-- { // |r| < 0.35
		series = 1 + float64(series*r)/k
	}
	return math.Ldexp(series, int(n))
}

// Softmax turns logits into probabilities, in place. It returns the sum by which it divided, to
// which the highest logit gave 1.
func Softmax(logits []float64) (sum float64) {
	highest := slices.Max(logits)
	for c, z := range logits {
		logits[c] = Exp(z - highest)
		sum += logits[c]
	}
	for c := range logits {
		logits[c] /= sum
	}
	return sum
}
