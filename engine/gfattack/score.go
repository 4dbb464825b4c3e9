package gfattack

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/internal/parallel"
)

// ScoresTo sets dst[v], for every node v, to GF-Attack's score for flipping the edge (a, v) in the
// clean graph. Higher is stronger. dst[a] is unspecified.
func (s *Scorer) ScoresTo(dst []float64, a int32) {
	const nodesPerTask = 1 << 10
	additions, removals := s.terms(a, adding), s.terms(a, removing)
	parallel.For(s.graph.Nodes(), nodesPerTask, func(lo, hi int) {
		for v := lo; v < hi; v++ {
			dst[v] = s.score(additions, int32(v))
		}
	})
	for _, v := range s.graph.Neighbors(a) {
		dst[v] = s.score(removals, v)
	}
}

// A direction is the w of the estimate.
type direction float64

const (
	adding   direction = 1
	removing direction = -1
)

// A term is one eigenpair's part in the scores of flips (a, b) with a given a and direction. That
// leaves λ' + 1 a quadratic in u[b].
type term struct{ constant, linear, quadratic, energy float64 }

func (s *Scorer) terms(a int32, w direction) []term {
	terms, u := make([]term, len(s.values)), s.vectors.Row(a)
	for i, value := range s.values {
		quadratic := -float64(w) * value
		terms[i] = term{
			constant:  value + 1 + float64(quadratic*u[i]*u[i]),
			linear:    2 * float64(w) * u[i],
			quadratic: quadratic,
			energy:    s.energies[i],
		}
	}
	return terms
}

// response returns (λ' + 1)^(2K).
func (t *term) response(ub float64) float64 {
	x := t.constant + float64(ub*(t.linear+float64(ub*t.quadratic)))
	x *= x
	return float64(x * x)
}

func (s *Scorer) score(terms []term, b int32) float64 {
	u := s.vectors.Row(b)[:len(terms)]
	// The contenders for the last places are the spares, and the terms that a spare might oust.
	var responses, energies [maxPairs]float64
	lowestSpare := math.Inf(1)
	for i := s.summed; i < len(terms); i++ {
		responses[i], energies[i] = terms[i].response(u[i]), terms[i].energy
		lowestSpare = min(lowestSpare, responses[i])
	}
	var responseSum, energySum float64
	first := s.summed
	for i := range terms[:s.summed] {
		if response := terms[i].response(u[i]); response <= lowestSpare {
			responseSum += response
			energySum += terms[i].energy
		} else {
			first--
			responses[first], energies[first] = response, terms[i].energy
		}
	}
	moveLowestFirst(responses[first:len(terms)], energies[first:], s.summed-first)
	for i := first; i < s.summed; i++ {
		responseSum += responses[i]
		energySum += energies[i]
	}
	return responseSum * energySum
}

// moveLowestFirst swaps keys, and their companions alike, until the first n are the lowest. A flip
// barely changes their order, so a swap or two usually does what a sort would.
func moveLowestFirst(keys, companions []float64, n int) {
	for {
		in, highest := 0, math.Inf(-1)
		for i := n - 1; i >= 0; i-- {
			if keys[i] > highest {
				in, highest = i, keys[i]
			}
		}
		out, lowest := in, highest
		for i := n; i < len(keys); i++ {
			if keys[i] < lowest {
				out, lowest = i, keys[i]
			}
		}
		if out == in {
			return
		}
		keys[in], keys[out] = lowest, highest
		companions[in], companions[out] = companions[out], companions[in]
	}
}
