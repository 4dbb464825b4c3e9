package nn

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/internal/portable"
	"github.com/graphsiege/graphsiege/engine/nn/internal/kernel"
)

// softmax replaces each of some groups of m's entries by its softmax. The groups ascend, and
// everything between them ends as zero.
func softmax(m Matrix, groups int, group func(int) []float32) {
	for i := range groups {
		scores, highest := group(i), float32(math.Inf(-1))
		for _, x := range scores {
			if x > highest {
				highest = x
			}
		}
		for k := range scores {
			scores[k] -= highest
		}
	}
	kernel.Exp(m.data, m.data)
	for i := range groups {
		shares, sum := group(i), float32(0)
		for _, x := range shares {
			sum += x
		}
		scale := 1 / sum
		for k := range shares {
			shares[k] *= scale
		}
	}
	if padding := m.stride() - m.Columns; padding > 0 {
		for i := range m.Rows {
			clear(m.data[i*m.stride()+m.Columns:][:padding])
		}
	}
}

// Softmax returns the probabilities that rows of logits stand for. It has no gradient.
func (t *Tape) Softmax(logits Matrix) Matrix {
	shares := t.like(logits)
	shares.CopyFrom(logits)
	softmax(shares, shares.Rows, shares.Row)
	return shares
}

// CrossEntropy returns the mean, over the rows of logits, of −ln of the probability of the row's label.
func (t *Tape) CrossEntropy(logits *Var, labels []int32) *Var {
	mustFit(logits.Rows == len(labels))
	shares, loss := t.Softmax(logits.Matrix), t.Zeros(1, 1)
	const batch = 8 // so many probabilities, each at least e⁻⁶⁰/classes, multiply within float64
	var sum float64
	for from := 0; from < len(labels); from += batch {
		product := 1.0
		for i := from; i < min(from+batch, len(labels)); i++ {
			product *= float64(shares.Row(i)[labels[i]])
		}
		sum -= portable.Log(product)
	}
	loss.data[0] = float32(sum / float64(len(labels)))

	return t.record(loss, func(gradient Matrix) {
		for i, label := range labels {
			shares.Row(i)[label]--
		}
		t.passScaled(logits, gradient.data[0]/float32(len(labels)), shares)
	}, logits)
}
