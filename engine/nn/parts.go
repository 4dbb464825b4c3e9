package nn

import "github.com/graphsiege/graphsiege/engine/nn/internal/kernel"

// Rows returns x's rows from one up to another.
func (t *Tape) Rows(x *Var, from, to int) *Var {
	if to-from == x.Rows {
		return x
	}
	return t.record(x.Slice(from, to), func(gradient Matrix) {
		whole := t.Zeros(x.Rows, x.Columns)
		whole.Slice(from, to).CopyFrom(gradient)
		t.pass(x, whole)
	}, x)
}

// Split cuts x into that many matrices of equal width.
func (t *Tape) Split(x *Var, count int) []*Var {
	if count == 1 {
		return []*Var{x}
	}
	mustFit(x.Columns%count == 0)
	// The backward pass runs in reverse, so this step comes after the parts have filled in its gradient.
	whole := t.record(x.Matrix, func(gradient Matrix) { t.pass(x, gradient) }, x)
	parts, width := make([]*Var, count), x.Columns/count
	for i := range parts {
		parts[i] = t.record(t.columns(x.Matrix, i*width, width), func(gradient Matrix) {
			if whole.Gradient.Empty() {
				whole.Gradient = t.Zeros(x.Rows, x.Columns)
			}
			setColumns(whole.Gradient, i*width, gradient)
		}, x)
	}
	return parts
}

// Join sets matrices of one shape side by side.
func (t *Tape) Join(parts []*Var) *Var {
	if len(parts) == 1 {
		return parts[0]
	}
	width := parts[0].Columns
	value := t.Zeros(parts[0].Rows, len(parts)*width)
	for i, part := range parts {
		mustFit(part.sameShape(parts[0].Matrix))
		setColumns(value, i*width, part.Matrix)
	}
	return t.record(value, func(gradient Matrix) {
		for i, part := range parts {
			t.pass(part, t.columns(gradient, i*width, width))
		}
	}, parts...)
}

func (t *Tape) columns(x Matrix, from, width int) Matrix {
	part := t.Zeros(x.Rows, width)
	for i := range x.Rows {
		copy(part.Row(i), x.Row(i)[from:])
	}
	return part
}

func setColumns(dst Matrix, from int, part Matrix) {
	for i := range part.Rows {
		copy(dst.Row(i)[from:], part.Row(i))
	}
}

// Entry returns entry i of a row, as a matrix of one entry.
func (t *Tape) Entry(x *Var, i int) *Var {
	return t.record(t.columns(x.Matrix, i, 1), func(gradient Matrix) {
		whole := t.Zeros(x.Rows, x.Columns)
		setColumns(whole, i, gradient)
		t.pass(x, whole)
	}, x)
}

// Pick returns a copy of the given rows of x. It has no gradient.
func (t *Tape) Pick(x Matrix, rows []int32) Matrix {
	picked := t.scratch(len(rows), x.Columns)
	stride := x.stride()
	for i, row := range rows {
		// Unlike a call of copy, moves of a fixed size let the processor wait for many rows at once.
		dst, src := picked.data[i*stride:][:stride], x.data[int(row)*stride:][:stride]
		for k := 0; k < stride; k += kernel.Lanes {
			vector := [kernel.Lanes]float32(src[k:])
			*(*[kernel.Lanes]float32)(dst[k:]) = vector
		}
	}
	return picked
}
