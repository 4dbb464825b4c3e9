package spectrum

import (
	"context"
	"slices"
)

const (
	maxDegree = 200
	// maxGrowth bounds how far one filter may favour the lowest eigenvector. Much more, and rounding
	// would leave nothing of the others.
	maxGrowth = 1e13
)

// A filter is the Chebyshev polynomial that stays within ±1 on centre ± radius, and of all such
// polynomials of its degree grows the fastest below.
type filter struct {
	centre, radius float64
	degree         int
}

// damping returns a filter, still without a degree, for the eigenvalues above cut.
func (p Problem) damping(cut float64) filter {
	// The floor is for a block that reaches the top of the spectrum.
	radius := float64(max(p.High-cut, float64((p.High-p.Low)/8)) / 2)
	return filter{centre: cut + radius, radius: radius}
}

// degreeFor returns the degree, up to maxDegree, at which the filter multiplies an eigenvector with
// the given value by growth.
func (f filter) degreeFor(value, growth float64) int {
	x := (f.centre - value) / f.radius
	degree := 1
	for before, now := 1.0, x; now < growth && degree < maxDegree; degree++ {
		before, now = now, float64(2*x*now)-before
	}
	return degree
}

// designFilter returns the next filter, given the Ritz values and the worst residual among the wanted.
func (p Problem) designFilter(lowest float64, values []float64, residual float64) filter {
	last, cut := values[p.Count-1], values[len(values)-1]
	f := p.damping(cut)
	safe := f.degreeFor(lowest, maxGrowth)
	// If the last eigenvalue wanted repeats beyond the block, the cut closes in on it and progress
	// stops. This distance keeps its growth at cosh(3), or about 10.
	f = p.damping(max(cut, last+4.5*f.radius/float64(safe*safe)))
	const margin = 4 // a few more products cost less than another round
	f.degree = min(safe, f.degreeFor(last, margin*residual/p.Tolerance))
	return f
}

// applyFilter replaces the basis with f(M)·basis, up to its sign.
func (s *subspace) applyFilter(ctx context.Context, f filter) error {
	s.basis.forPanels(func(j int) {
		if s.isSettled(j) {
			return
		}
		// The recurrence is T[n+1] = 2x·T[n] − T[n−1]. Giving the terms the signs + + − − + + …
		// turns its subtraction into an addition, which the operator does in place.
		before, now := s.scratch[j], s.basis[j]
		clear(before.Data)
		scale := 1 / f.radius
		for n := 0; n < f.degree && ctx.Err() == nil; n++ {
			s.Operator(before, now, scale, f.centre)
			before, now = now, before
			if scale = -scale; n == 0 {
				scale *= 2
			}
		}
		s.scratch[j], s.basis[j] = before, now
	})
	return ctx.Err()
}

// isSettled reports whether a panel needs no more filtering. Meeting the tolerance is not enough,
// since a filter magnifies the error that these vectors leave in the others.
func (s *subspace) isSettled(panel int) bool {
	return slices.Max(s.residuals[:(panel+1)*panelWidth]) <= min(s.Tolerance, 1e-9*(s.High-s.Low))
}
