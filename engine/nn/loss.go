package nn

import (
	"github.com/graphsiege/graphsiege/engine/internal/portable"
	"github.com/graphsiege/graphsiege/engine/nn/internal/kernel"
)

// CrossEntropy returns the mean, over the rows of logits, of −ln of the probability of the row's label.
func (t *Tape) CrossEntropy(logits *Var, labels []int32) *Var {
	mustFit(logits.Rows == len(labels))
	shares, loss, stride := t.like(logits.Matrix), t.Zeros(1, 1), logits.stride()
	kernel.Softmax(shares.data, logits.data, stride, logits.Columns)
	const batch = 8 // so many probabilities, each at least e⁻⁶⁰/classes, multiply within float64
	var sum float64
	for from := 0; from < len(labels); from += batch {
		product := 1.0
		for i := from; i < min(from+batch, len(labels)); i++ {
			product *= float64(shares.data[i*stride:][:shares.Columns][labels[i]])
		}
		sum -= portable.Log(product)
	}
	loss.data[0] = float32(sum / float64(len(labels)))

	return t.record(loss, func(gradient Matrix) {
		for i, label := range labels {
			shares.data[i*stride+int(label)]--
		}
		t.passScaled(logits, gradient.data[0]/float32(len(labels)), shares)
	}, logits)
}
