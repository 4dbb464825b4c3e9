package gfattack

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/internal/parallel"
)

// ScoresTo sets dst[v], for every node v, to GF-Attack's score for flipping the edge (a, v) in the
// clean graph. Higher is stronger. dst[a] is unspecified.
func (s *Scorer) ScoresTo(dst []float64, a int32) {
	const nodesPerTask = 1 << 10
	parallel.For(s.graph.Nodes(), nodesPerTask, func(lo, hi int) {
		for v := lo; v < hi; v++ {
			dst[v] = s.score(a, int32(v), adding)
		}
	})
	for _, v := range s.graph.Neighbors(a) {
		dst[v] = s.score(a, v, removing)
	}
}

// A direction is the w of the estimate.
type direction float64

const (
	adding   direction = 1
	removing direction = -1
)

func (s *Scorer) score(a, b int32, w direction) float64 {
	var responseBuffer, energyBuffer [maxPairs]float64
	responses, energies := responseBuffer[:len(s.values)], energyBuffer[:len(s.values)]
	ua, ub := s.vectors.Row(a)[:len(responses)], s.vectors.Row(b)[:len(responses)]
	for i, value := range s.values {
		responses[i] = response(estimate(value, ua[i], ub[i], w))
	}
	copy(energies, s.energies)
	moveLowestFirst(responses, energies, s.summed)

	var responseSum, energySum float64
	for i := range s.summed {
		responseSum += responses[i]
		energySum += energies[i]
	}
	return responseSum * energySum
}

// estimate returns λ' for an eigenvector with the entries ua and ub at the ends of the flip.
func estimate(value, ua, ub float64, w direction) float64 {
	change := float64(2*ua*ub) - float64(value*(float64(ua*ua)+float64(ub*ub)))
	return value + float64(float64(w)*change)
}

// response returns (λ + 1)^(2K).
func response(value float64) float64 {
	square := (value + 1) * (value + 1)
	return float64(square * square)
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
