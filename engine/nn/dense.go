package nn

import (
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/nn/internal/kernel"
)

const (
	// rowsPerTask keeps a small graph on one core, where a second would cost more than it saves.
	rowsPerTask = 8192
	// rowsPerBlock of a product's left side stay in the nearest cache while they are read again.
	rowsPerBlock = 32
)

// Product returns x·w + plus. Here and elsewhere, plus may be nil, one row, or all the rows.
func (t *Tape) Product(x, w, plus *Var) *Var {
	return t.record(t.product(x.Matrix, w.Matrix, plus), func(gradient Matrix) {
		if x.wantsGradient() {
			transposed := t.Zeros(w.Columns, w.Rows)
			w.transposeTo(transposed)
			t.pass(x, t.product(gradient, transposed, nil))
		}
		if w.wantsGradient() {
			t.pass(w, t.transposedProduct(x.Matrix, gradient))
		}
		t.passToAddend(plus, gradient)
	}, x, w, plus)
}

func (t *Tape) product(x, w Matrix, plus *Var) Matrix {
	mustFit(x.Columns == w.Rows)
	dst := t.scratch(x.Rows, w.Columns)
	addend := t.addend(plus, dst)
	parallel.For(x.Rows, rowsPerTask, func(from, to int) {
		for i := from; i < to; i += rowsPerBlock {
			x.block(i, to).Multiply(dst.rows().From(i), addend.From(i), w.rows())
		}
	})
	return dst
}

// block returns the rows from one on, up to a limit, that a kernel takes at a time.
func (m Matrix) block(from, limit int) kernel.Factor {
	to := min(from+rowsPerBlock, limit)
	return kernel.Factor{Data: m.Slice(from, to).data, Rows: to - from, Inner: m.Columns, RowStep: m.stride(), InnerStep: 1, Next: m.Slice(min(to, m.Rows-1), m.Rows).data}
}

// transposedProduct returns xᵀ·y.
func (t *Tape) transposedProduct(x, y Matrix) Matrix {
	tasks := (x.Rows + rowsPerTask - 1) / rowsPerTask
	sums := t.Zeros(tasks*x.Columns, y.Columns)
	sum := func(task int) Matrix { return sums.Slice(task*x.Columns, (task+1)*x.Columns) }
	parallel.For(x.Rows, rowsPerTask, func(from, to int) {
		dst := sum(from / rowsPerTask).rows()
		for i := from; i < to; i += rowsPerBlock {
			x.block(i, to).Transposed().Multiply(dst, dst, y.rows().From(i))
		}
	})
	for task := 1; task < tasks; task++ {
		kernel.Mix(sum(0).data, 1, sum(0).data, 1, sum(task).data)
	}
	return sum(0)
}

// ColumnSums returns the sum of the rows of x. It has no gradient.
func (t *Tape) ColumnSums(x Matrix) Matrix {
	sums := t.scratch(1, x.Columns)
	kernel.Factor{Data: []float32{1}, Rows: 1, Inner: x.Rows, Next: x.data}.Multiply(sums.rows(), t.addend(nil, sums), x.rows())
	return sums
}

// Mix returns α·a + β·b.
func (t *Tape) Mix(alpha float32, a *Var, beta float32, b *Var) *Var {
	mustFit(a.sameShape(b.Matrix))
	value := t.like(a.Matrix)
	kernel.Mix(value.data, alpha, a.data, beta, b.data)
	return t.record(value, func(gradient Matrix) {
		t.passScaled(a, alpha, gradient)
		t.passScaled(b, beta, gradient)
	}, a, b)
}

func (t *Tape) passScaled(v *Var, scale float32, gradient Matrix) {
	if v.wantsGradient() && scale != 1 {
		scaled := t.like(gradient)
		kernel.Mix(scaled.data, scale, gradient.data, 0, gradient.data)
		gradient = scaled
	}
	t.pass(v, gradient)
}

// Add returns x + plus.
func (t *Tape) Add(x, plus *Var) *Var {
	if plus == nil {
		return x
	}
	value := t.like(x.Matrix)
	addend := t.addend(plus, value)
	for i := range x.Rows {
		kernel.Mix(value.Slice(i, i+1).data, 1, x.rows().From(i).Data, 1, addend.From(i).Data)
	}
	return t.record(value, func(gradient Matrix) {
		t.pass(x, gradient)
		t.passToAddend(plus, gradient)
	}, x, plus)
}
