// Package spectrum finds the lowest eigenpairs of a large sparse symmetric matrix. For the highest,
// negate the matrix.
//
// The method is Chebyshev-filtered subspace iteration. Each round multiplies a block of vectors by a
// polynomial in the matrix that damps the unwanted eigenvalues, then takes the best eigenpairs that
// the block spans (Rayleigh-Ritz). A block finds every copy of a repeated eigenvalue, where one
// Krylov sequence would find only one.
//
// Converged vectors are not deflated, so an eigenvalue far below the rest keeps the polynomial's
// degree low. If the last ones wanted are also about 10⁻⁶ apart, as a long path's are, the iteration
// may give up.
//
// The same problem gives the same bits on any number of cores and any processor: sums have a fixed
// order, products are wrapped in float64() against fusing, and the only function used is the
// square root. This is why the small dense problems are not left to gonum.
package spectrum

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// ErrNoConvergence marks a problem whose eigenpairs did not reach the tolerance.
var ErrNoConvergence = errors.New("the eigenvectors did not converge")

// An Operator stands for a symmetric matrix M. It adds scale·(M − shift·I)·x to dst. The tables have
// a row for each of M's, and do not overlap. It must be safe for concurrent use.
type Operator func(dst, x simd.Table, scale, shift float64)

// A Problem asks for the lowest eigenpairs of a matrix.
type Problem struct {
	Operator Operator
	// Size is the number of the matrix's rows.
	Size int
	// Every eigenvalue must lie between Low and High, which must differ. Tight bounds save time.
	Low, High float64
	// Count is the number of pairs wanted. A matrix with fewer gives all that it has.
	Count int
	// Tolerance bounds ‖Mx − λx‖ for each pair.
	Tolerance float64
	// Seed decides the signs of the vectors, and which are picked for a repeated eigenvalue.
	Seed uint64
}

// Pairs holds eigenvalues in ascending order, and their orthonormal vectors as columns.
type Pairs struct {
	Values  []float64
	Vectors simd.Table
}

const maxRounds = 200

// Lowest solves p. It fails only with the context's error or with [ErrNoConvergence].
func Lowest(ctx context.Context, p Problem) (Pairs, error) {
	if err := ctx.Err(); err != nil {
		return Pairs{}, err
	}
	if p.Count = min(p.Count, p.Size); p.Count == 0 {
		return Pairs{}, nil
	}
	if p.isSmall() {
		return p.solveDense()
	}
	s := newSubspace(p)
	for round := range maxRounds {
		if err := s.extractPairs(); err != nil {
			return Pairs{}, err
		}
		worst := slices.Max(s.residuals[:p.Count])
		if worst <= p.Tolerance {
			return Pairs{Values: s.values[:p.Count], Vectors: s.basis.table(p.Count)}, nil
		}
		lowest := s.values[0]
		if round == 0 {
			lowest = p.Low // random vectors say nothing of where the spectrum starts
		}
		if err := s.applyFilter(ctx, p.designFilter(lowest, s.values, worst)); err != nil {
			return Pairs{}, err
		}
	}
	return Pairs{}, fmt.Errorf("%w: after %d rounds a residual is %.2g, above %.2g",
		ErrNoConvergence, maxRounds, slices.Max(s.residuals[:p.Count]), p.Tolerance)
}

// Bytes estimates the peak memory of [Lowest], its result included. It reads only Size and Count.
func (p Problem) Bytes() int64 {
	const smallMatrices = 32 // of which most await the collector
	size, width := int64(p.Size), int64(p.width())
	return 8 * (size*(2*width+int64(p.Count)) + smallMatrices*width*width)
}

// width returns the number of vectors to iterate on. The last pair wanted converges at a rate set by
// its distance from the first one left out, so the extra ones pay for themselves.
func (p Problem) width() int { return wholePanels(p.Count + max(p.Count/3, panelWidth/2)) }

// isSmall reports whether the whole matrix is no larger than the blocks that iteration would need.
func (p Problem) isSmall() bool { return p.Size <= 2*p.width() }

func (p Problem) solveDense() (Pairs, error) {
	whole := newBlock(p.Size, p.Size)
	p.multiply(whole, fromColumns(identity(p.Size)))
	values, vectors, err := eigen(whole.square())
	if err != nil {
		return Pairs{}, err
	}
	return Pairs{Values: values[:p.Count], Vectors: fromColumns(vectors).table(p.Count)}, nil
}
