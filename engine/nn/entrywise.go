package nn

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/nn/internal/kernel"
)

// ReLU returns x with its negative entries multiplied by slope.
func (t *Tape) ReLU(x *Var, slope float32) *Var {
	return t.linearMap(x, func(dst, src Matrix) { kernel.Gate(dst.data, src.data, x.data, slope) })
}

// Dropout sets a share of x's entries, chosen by the seed, to zero, and scales the rest up to keep the mean.
func (t *Tape) Dropout(x *Var, share float32, seed uint32) *Var {
	return t.linearMap(x, func(dst, src Matrix) { kernel.Drop(dst.data, src.data, share, seed) })
}

// linearMap multiplies each entry by a factor of its own, and so does the same to the gradient.
func (t *Tape) linearMap(x *Var, apply func(dst, src Matrix)) *Var {
	value := t.like(x.Matrix)
	apply(value, x.Matrix)
	return t.record(value, func(gradient Matrix) {
		back := t.like(gradient)
		apply(back, gradient)
		t.pass(x, back)
	}, x)
}

// withSlopes records an entrywise function of x, given its values and its derivatives.
func (t *Tape) withSlopes(x *Var, value, slopes Matrix) *Var {
	return t.record(value, func(gradient Matrix) {
		for i, g := range gradient.data {
			slopes.data[i] *= g
		}
		t.pass(x, slopes)
	}, x)
}

// ELU returns x with each negative entry replaced by eˣ − 1.
func (t *Tape) ELU(x *Var) *Var {
	value, slopes := t.like(x.Matrix), t.like(x.Matrix)
	kernel.Gate(value.data, x.data, x.data, 0)
	kernel.Mix(slopes.data, 1, x.data, -1, value.data)
	kernel.Exp(slopes.data, slopes.data)
	for i, e := range slopes.data {
		value.data[i] += e - 1
	}
	return t.withSlopes(x, value, slopes)
}

// Tanh returns the hyperbolic tangent of each entry.
func (t *Tape) Tanh(x *Var) *Var {
	value, slopes := t.like(x.Matrix), t.like(x.Matrix)
	kernel.Mix(value.data, 1, x.data, 1, x.data)
	kernel.Exp(value.data, value.data)
	for i, e := range value.data {
		y := (e - 1) / (e + 1)
		value.data[i], slopes.data[i] = y, 1-float32(y*y)
	}
	return t.withSlopes(x, value, slopes)
}

// Inverse returns 1/x for each entry of a row. An entry that is not positive counts as a constant 1,
// so that a mean over no neighbours is zero.
func (t *Tape) Inverse(x *Var) *Var {
	return t.ofPositive(x, func(x float32) (y, slope float32) { return 1 / x, -1 / (x * x) })
}

// InverseRoot is [Tape.Inverse] for 1/√x.
func (t *Tape) InverseRoot(x *Var) *Var {
	return t.ofPositive(x, func(x float32) (y, slope float32) {
		y = 1 / float32(math.Sqrt(float64(x)))
		return y, -0.5 * y / x
	})
}

func (t *Tape) ofPositive(x *Var, f func(float32) (y, slope float32)) *Var {
	mustFit(x.Rows == 1)
	value, slopes := t.Zeros(1, x.Columns), t.Zeros(1, x.Columns)
	for i, entry := range x.Row(0) {
		if value.data[i] = 1; entry > 0 {
			value.data[i], slopes.data[i] = f(entry)
		}
	}
	return t.withSlopes(x, value, slopes)
}
