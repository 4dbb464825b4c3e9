package nn

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/nn/internal/kernel"
)

// attentionSlope is that of the leaky ReLU in graph attention.
const attentionSlope = 0.2

// Attend returns weights for a pattern whose row r, before any slicing, and column r are one node.
// Entry (r, c) scores leakyReLU(scores[c][0] + scores[r][1]), and a row's weights are their softmax.
func (t *Tape) Attend(p Pattern, scores *Var) *Var {
	mustFit(scores.Columns == 2 && max(p.first+p.Rows(), p.Columns) <= scores.Rows)
	const step = kernel.Lanes
	sums := t.Zeros(1, int(p.Starts[p.Rows()]))
	for r := range p.Rows() {
		own := scores.data[(p.first+r)*step+1]
		for e := p.Starts[r]; e < p.Starts[r+1]; e++ {
			sums.data[e] = scores.data[int(p.Indices[e])*step] + own
		}
	}
	value := t.like(sums)
	kernel.Gate(value.data, sums.data, sums.data, attentionSlope)
	p.softmax(value)

	return t.record(value, func(gradient Matrix) {
		ofSums := t.Zeros(1, sums.Columns)
		for r := range p.Rows() {
			weights, g, dst := p.row(value, r), p.row(gradient, r), p.row(ofSums, r)
			var mean float32
			for e, w := range weights {
				mean += float32(w * g[e])
			}
			for e, w := range weights {
				dst[e] = w * (g[e] - mean)
			}
		}
		kernel.Gate(ofSums.data, ofSums.data, sums.data, attentionSlope)
		back := t.Zeros(scores.Rows, 2)
		for r := range p.Rows() {
			var own float32
			for e := p.Starts[r]; e < p.Starts[r+1]; e++ {
				back.data[int(p.Indices[e])*step] += ofSums.data[e]
				own += ofSums.data[e]
			}
			back.data[(p.first+r)*step+1] = own
		}
		t.pass(scores, back)
	}, scores)
}

// softmax replaces each row's weights by their softmax.
func (p Pattern) softmax(weights Matrix) {
	for r := range p.Rows() {
		scores, highest := p.row(weights, r), float32(math.Inf(-1))
		for _, x := range scores {
			highest = max(highest, x)
		}
		for e := range scores {
			scores[e] -= highest
		}
	}
	kernel.Exp(weights.data, weights.data)
	clear(weights.data[weights.Columns:])
	for r := range p.Rows() {
		shares, sum := p.row(weights, r), float32(0)
		for _, x := range shares {
			sum += x
		}
		for e, scale := 0, 1/sum; e < len(shares); e++ {
			shares[e] *= scale
		}
	}
}
