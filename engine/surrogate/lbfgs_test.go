package surrogate

import (
	"testing"

	"gonum.org/v1/gonum/floats"
)

// A bowl is the loss Σ steepness[i]/2 · (x[i] − 1)².
type bowl struct{ steepness, gradient []float64 }

func (b bowl) dot(x, y []float64) float64 { return floats.Dot(x, y) }

func (b bowl) gradientTo(dst []float64) { copy(dst, b.gradient) }

func (b bowl) loss(point []float64) (sum float64) {
	for i, x := range point {
		b.gradient[i] = b.steepness[i] * (x - 1)
		sum += b.gradient[i] * (x - 1) / 2
	}
	return sum
}

func TestLBFGSFollowsAChangingPenalty(t *testing.T) {
	const size = 50
	b := bowl{steepness: floats.LogSpan(make([]float64, size), 0.1, 100), gradient: make([]float64, size)}
	for _, firstRate := range []float64{1e-9, 10} { // far too short, and far too long
		solver := newLBFGS(b, size, firstRate)
		for _, strength := range []float64{8, 2, 0.5, 4} {
			if err := solver.minimize(t.Context(), strength); err != nil {
				t.Fatal(err)
			}
			got := b.loss(solver.point) + strength/2*b.dot(solver.point, solver.point)
			least := 0.0
			for _, s := range b.steepness {
				least += s * strength / (s + strength) / 2
			}
			if !(got <= least*(1+10*tolerance)) {
				t.Errorf("first rate %v, strength %v: reached %v, but the minimum is %v", firstRate, strength, got, least)
			}
		}
	}
}
