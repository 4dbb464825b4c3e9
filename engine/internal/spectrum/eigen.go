package spectrum

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// eigen returns the eigenvalues of a symmetric matrix in ascending order, and their vectors. It
// overwrites m. The method is the symmetric QR algorithm.
func eigen(m square) (values []float64, vectors square, err error) {
	var squares float64
	for _, row := range m {
		squares += dot(row, row)
	}
	negligible := 0x1p-53 * math.Sqrt(squares/float64(len(m)))
	t := tridiagonalize(m, negligible)
	if !t.diagonalize(negligible) {
		return nil, nil, fmt.Errorf("%w: QR steps failed on a matrix of %d rows", ErrNoConvergence, len(m))
	}
	order := upTo(len(m))
	slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(t.diagonal[i], t.diagonal[j]) })
	for _, i := range order {
		values, vectors = append(values, t.diagonal[i]), append(vectors, t.basis[i])
	}
	return values, vectors, nil
}

// A tridiagonal is a symmetric matrix as it appears in an orthonormal basis.
type tridiagonal struct {
	diagonal []float64
	beside   []float64 // beside[i] joins i and i+1, so the last is zero
	basis    square
}

// tridiagonalize applies Householder reflections I − v·vᵀ, and keeps each v in the row it cleared.
func tridiagonalize(m square, negligible float64) tridiagonal {
	n := len(m)
	t := tridiagonal{diagonal: make([]float64, n), beside: make([]float64, n), basis: identity(n)}
	buffer := make([]float64, n)
	for k := range n {
		t.diagonal[k] = m[k][k]
		v, rest := m[k][k+1:], m[k+1:]
		norm := math.Sqrt(dot(v, v))
		if len(v) == 0 || norm <= negligible {
			clear(v)
			continue
		}
		norm = math.Copysign(norm, v[0])
		t.beside[k] = -norm
		v[0] += norm
		divide(v, math.Sqrt(norm*v[0]))

		w := buffer[:len(v)]
		for i, row := range rest {
			w[i] = dot(v, row[k+1:])
		}
		addScaled(w, -dot(v, w)/2, v)
		for i, row := range rest {
			addScaled(row[k+1:], -v[i], w)
			addScaled(row[k+1:], -w[i], v)
		}
	}
	for k := n - 2; k >= 0; k-- {
		v := m[k][k+1:]
		for _, vector := range t.basis[k+1:] {
			addScaled(vector[k+1:], -dot(v, vector[k+1:]), v)
		}
	}
	return t
}

// diagonalize reports whether it could make everything beside the diagonal negligible.
func (t tridiagonal) diagonalize(negligible float64) bool {
	hi := len(t.diagonal) - 1
	for steps := 30 * hi; hi > 0 && steps > 0; steps-- {
		lo := hi
		// A shift cannot resolve less than the rounding of the diagonal. NaN must not pass for zero.
		for lo > 0 && !(math.Abs(t.beside[lo-1]) <= negligible+(math.Abs(t.diagonal[lo-1])+math.Abs(t.diagonal[lo]))/(1<<52)) {
			lo--
		}
		if lo == hi {
			hi--
		} else {
			t.step(lo, hi)
		}
	}
	return hi == 0
}

// step makes one implicit QR step, with Wilkinson's shift, on rows lo to hi inclusive.
func (t tridiagonal) step(lo, hi int) {
	d, e := t.diagonal, t.beside
	half := float64((d[hi-1] - d[hi]) / 2)
	shift := d[hi] - e[hi-1]*e[hi-1]/(half+math.Copysign(hypot(half, e[hi-1]), half))
	x, bulge := d[lo]-shift, e[lo]
	for k := lo; k < hi; k++ {
		r := hypot(x, bulge)
		cos, sin := x/r, bulge/r
		if k > lo {
			e[k-1] = r
		}
		mixed := float64(sin*(d[k+1]-d[k])) + float64(2*cos*e[k])
		d[k] += float64(sin * mixed)
		d[k+1] -= float64(sin * mixed)
		e[k] = float64(cos*mixed) - e[k]
		x, bulge = e[k], sin*e[k+1]
		e[k+1] *= cos
		rotate(t.basis[k], t.basis[k+1], cos, sin)
	}
}

// hypot stands in for [math.Hypot], which rounds differently from one architecture to another.
func hypot(x, y float64) float64 { return math.Sqrt(float64(x*x) + float64(y*y)) }

func rotate(x, y []float64, cos, sin float64) {
	y = y[:len(x)]
	for i, a := range x {
		b := y[i]
		x[i], y[i] = float64(cos*a)+float64(sin*b), float64(cos*b)-float64(sin*a)
	}
}
