// Package nn is a small reverse-mode tape for sparse and dense float32 matrices.
//
// Operations are methods of a [Tape]. Each computes its value at once and records how to pass a
// gradient back. None changes its operands, and operands of the wrong shape panic. The same inputs
// give the same bits on every processor, with any number of cores.
package nn

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/internal/large"
	"github.com/graphsiege/graphsiege/engine/nn/internal/kernel"
)

// A Tape records one computation, and owns the memory of its values and gradients. The zero Tape is
// ready to use. It is not safe for concurrent use.
type Tape struct {
	steps []step
	// A loop makes the same requests in each round, so the nth request reuses the nth buffer.
	buffers [][]float32
	used    int
	zeros   []float32
}

// A step passes the gradient of an operation's result on to its operands.
type step struct {
	result   *Var
	backward func(gradient Matrix)
}

// A Var is a matrix that takes part in a computation.
type Var struct {
	Matrix
	// Gradient is set by [Tape.Backward], and stays empty if the result does not depend on a
	// [Variable] through this Var. It may share its entries with others.
	Gradient Matrix
	varies   bool
}

// Constant wraps a matrix whose gradient is not wanted. An empty matrix gives nil.
func Constant(m Matrix) *Var {
	if m.Columns == 0 {
		return nil
	}
	return &Var{Matrix: m}
}

// Variable wraps a matrix whose gradient is wanted. An empty matrix gives nil.
func Variable(m Matrix) *Var {
	v := Constant(m)
	if v != nil {
		v.varies = true
	}
	return v
}

func (v *Var) wantsGradient() bool { return v != nil && v.varies }

// Reset forgets the computation. The matrices that the tape made are no longer valid.
func (t *Tape) Reset() {
	clear(t.steps)
	t.steps, t.used = t.steps[:0], 0
}

// Zeros returns a matrix that is valid until [Tape.Reset].
func (t *Tape) Zeros(rows, columns int) Matrix {
	m := t.scratch(rows, columns)
	clear(m.data)
	return m
}

// Repeat is [Tape.Zeros] for one row of x.
func (t *Tape) Repeat(x float32, columns int) Matrix {
	m := t.scratch(1, columns)
	for k := range m.data[:columns] {
		m.data[k] = x
	}
	clear(m.data[columns:])
	return m
}

// scratch returns a matrix whose entries and padding must all be set.
func (t *Tape) scratch(rows, columns int) Matrix {
	if t.used == len(t.buffers) {
		t.buffers = append(t.buffers, nil)
	}
	size, buffer := rows*padded(columns), &t.buffers[t.used]
	if t.used++; len(*buffer) < size {
		*buffer = large.Make[float32](size)
	}
	return Matrix{Rows: rows, Columns: columns, data: (*buffer)[:size]}
}

func (t *Tape) like(m Matrix) Matrix { return t.scratch(m.Rows, m.Columns) }

// record returns the result of an operation. Operands may be nil.
func (t *Tape) record(value Matrix, backward func(gradient Matrix), operands ...*Var) *Var {
	result := &Var{Matrix: value, varies: slices.ContainsFunc(operands, (*Var).wantsGradient)}
	if result.varies {
		t.steps = append(t.steps, step{result, backward})
	}
	return result
}

// pass adds to v's gradient. It never writes to a gradient, so operations may pass one on as it is.
func (t *Tape) pass(v *Var, gradient Matrix) {
	switch {
	case !v.wantsGradient():
	case v.Gradient.Empty():
		v.Gradient = gradient
	default:
		sum := t.like(gradient)
		kernel.Mix(sum.data, 1, v.Gradient.data, 1, gradient.data)
		v.Gradient = sum
	}
}

// Backward finds the gradients of the sum of result's entries, each multiplied by its entry in
// weights. Call it once between resets.
func (t *Tape) Backward(result *Var, weights Matrix) {
	mustFit(result.sameShape(weights))
	t.pass(result, weights)
	for _, s := range slices.Backward(t.steps) {
		if !s.result.Gradient.Empty() {
			s.backward(s.result.Gradient)
		}
	}
}

// addend returns the rows that start the sums of dst: zeros for nil, and one row stands for all.
func (t *Tape) addend(plus *Var, dst Matrix) kernel.Rows {
	if plus == nil {
		if len(t.zeros) < dst.stride() {
			t.zeros = make([]float32, dst.stride())
		}
		return kernel.Rows{Data: t.zeros}
	}
	mustFit(plus.Columns == dst.Columns && (plus.Rows == 1 || plus.Rows == dst.Rows))
	if plus.Rows == 1 {
		return kernel.Rows{Data: plus.data}
	}
	return plus.rows()
}

func (t *Tape) passToAddend(plus *Var, gradient Matrix) {
	if plus.wantsGradient() && plus.Rows != gradient.Rows {
		gradient = t.ColumnSums(gradient)
	}
	t.pass(plus, gradient)
}
