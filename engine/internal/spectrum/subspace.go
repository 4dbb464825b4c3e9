package spectrum

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// A subspace is the state of the iteration.
type subspace struct {
	Problem
	basis, scratch block
	// The Ritz value of each vector of the basis, ascending, and its ‖Mx − λx‖.
	values, residuals []float64
}

func newSubspace(p Problem) *subspace {
	width := p.width()
	s := &subspace{Problem: p, basis: newBlock(p.Size, width), scratch: newBlock(p.Size, width), residuals: make([]float64, width)}
	s.basis.forPanels(func(j int) {
		random := rand.NewPCG(p.Seed, uint64(j))
		for i := range s.basis[j].Data {
			s.basis[j].Data[i] = float64(int64(random.Uint64()))
		}
	})
	return s
}

// multiply sets dst to M·x.
func (p Problem) multiply(dst, x block) {
	x.forPanels(func(j int) {
		clear(dst[j].Data)
		p.Operator(dst[j], x[j], 1, 0)
	})
}

// extractPairs replaces the basis with the Ritz vectors of its span.
func (s *subspace) extractPairs() error {
	w, err := s.orthonormalizer()
	if err != nil {
		return err
	}
	s.multiply(s.scratch, s.basis)
	projected := fromColumns(innerProducts(s.basis, s.scratch))
	values, vectors, err := eigen(innerProducts(w, projected.times(w)))
	if err != nil {
		return err
	}
	s.values = values
	s.combine(w.times(fromColumns(vectors)))
	s.measureResiduals()
	return nil
}

// orthonormalizer returns the W that makes basis·W orthonormal. W is only accurate for vectors that
// are far from parallel, so until then it is applied and found again.
func (s *subspace) orthonormalizer() (block, error) {
	const maxPasses, maxCondition = 6, 1e3
	for range maxPasses {
		columns, condition := inverseCholesky(innerProducts(s.basis, s.basis))
		w := fromColumns(columns)
		if condition <= maxCondition {
			return w, nil
		}
		s.combine(w)
	}
	return nil, fmt.Errorf("%w: they are dependent or not finite", ErrNoConvergence)
}

// combine replaces the basis with basis·w.
func (s *subspace) combine(w block) {
	productTo(s.scratch, s.basis, w)
	s.basis, s.scratch = s.scratch, s.basis
}

func (s *subspace) measureResiduals() {
	s.multiply(s.scratch, s.basis)
	s.basis.forPanels(func(j int) {
		var squares [panelWidth]float64
		values := s.values[j*panelWidth:][:panelWidth]
		for v := range int32(s.Size) {
			x, image := s.basis[j].Row(v)[:panelWidth], s.scratch[j].Row(v)[:panelWidth]
			for c := range squares {
				r := image[c] - float64(values[c]*x[c])
				squares[c] += float64(r * r)
			}
		}
		for c, square := range squares {
			s.residuals[j*panelWidth+c] = math.Sqrt(square)
		}
	})
}
