package nn

import (
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/nn/internal/kernel"
)

// A Pattern says where a sparse matrix has entries: row r has entry e in the column Indices[e], for e
// from Starts[r] up to Starts[r+1]. Every index must be below Columns. The entries' weights are kept
// apart, in a Var of one row, so that they can have a gradient.
type Pattern struct {
	Columns int
	Starts  []int64
	Indices []int32
	first   int // the number of row 0 before any slicing
}

// Rows returns the number of rows.
func (p Pattern) Rows() int { return len(p.Starts) - 1 }

// Slice returns the rows from one up to another. Their entries keep their numbers.
func (p Pattern) Slice(from, to int) Pattern {
	p.Starts, p.first = p.Starts[from:to+1], p.first+from
	return p
}

func (p Pattern) entries(weights Matrix) kernel.Entries {
	mustFit(weights.Rows == 1 && p.Starts[p.Rows()] <= int64(min(weights.Columns, len(p.Indices))))
	return kernel.Entries{Starts: p.Starts, Indices: p.Indices, Weights: weights.data}
}

// Propagate returns S·x + plus, where the sparse matrix S has the pattern and the weights.
func (t *Tape) Propagate(p Pattern, weights, x, plus *Var) *Var {
	mustFit(p.Columns <= x.Rows)
	value := t.scratch(p.Rows(), x.Columns)
	addend := t.addend(plus, value)
	parallel.For(p.Rows(), rowsPerTask, func(from, to int) {
		p.Slice(from, to).entries(weights.Matrix).Gather(value.rows().From(from), addend.From(from), x.rows())
	})
	return t.record(value, func(gradient Matrix) {
		if x.wantsGradient() {
			back := t.Zeros(x.Rows, x.Columns)
			p.entries(weights.Matrix).Scatter(back.rows(), gradient.rows())
			t.pass(x, back)
		}
		if weights.wantsGradient() {
			back := t.Zeros(1, weights.Columns)
			p.entries(back).Dots(gradient.rows(), x.rows())
			t.pass(weights, back)
		}
		t.passToAddend(plus, gradient)
	}, weights, x, plus)
}

// Degrees returns the sum of each row's weights, as one row.
func (t *Tape) Degrees(p Pattern, weights *Var) *Var {
	value := t.Zeros(1, p.Rows())
	for r := range p.Rows() {
		for _, w := range p.row(weights.Matrix, r) {
			value.data[r] += w
		}
	}
	return t.record(value, func(gradient Matrix) {
		back := t.Zeros(1, weights.Columns)
		for r, g := range gradient.Row(0) {
			row := p.row(back, r)
			for e := range row {
				row[e] = g
			}
		}
		t.pass(weights, back)
	}, weights)
}

func (p Pattern) row(weights Matrix, r int) []float32 { return weights.data[p.Starts[r]:p.Starts[r+1]] }
