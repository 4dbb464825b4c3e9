package kernel

// A Factor is the left side of a product. Its entry (i, k) is Data[i*RowStep + k*InnerStep], so it
// may be a matrix or the transpose of one.
type Factor struct {
	Data               []float32
	Rows, Inner        int
	RowStep, InnerStep int
	// Next starts what the next call will read, which this one fetches from memory as it works.
	Next []float32
}

// Transposed returns a with rows and columns exchanged.
func (a Factor) Transposed() Factor {
	a.Rows, a.Inner, a.RowStep, a.InnerStep = a.Inner, a.Rows, a.InnerStep, a.RowStep
	return a
}

// tileRows is the number of rows whose sums the assembly keeps in registers.
const tileRows = 4

// Multiply sets dst, which may be plus, to plus + a·b. The width is b.Step.
func (a Factor) Multiply(dst, plus, b Rows) {
	if !hasAVX2 {
		a.multiply(dst, plus, b)
		return
	}
	for j := 0; j < b.Step; j += 2 * Lanes {
		strip := multiply16AVX2
		if b.Step-j == Lanes {
			strip = multiply8AVX2
		} else if hasAVX512 {
			strip = multiply16AVX512
		}
		dst, plus, b := dst.fromColumn(j), plus.fromColumn(j), b.fromColumn(j)
		strip(dst.Data, plus.Data, a.Data, b.Data, a.Next, dst.Step, plus.Step, a.RowStep, a.InnerStep, b.Step, a.Inner, a.Rows/tileRows)
		for i := a.Rows / tileRows * tileRows; i < a.Rows; i++ { // each as a tile of equal rows
			strip(dst.From(i).Data, plus.From(i).Data, a.Data[i*a.RowStep:], b.Data, a.Data, 0, 0, 0, a.InnerStep, b.Step, a.Inner, 1)
		}
	}
}

func (a Factor) multiply(dst, plus, b Rows) {
	for i := range a.Rows {
		sum := dst.row(i, b.Step)
		copy(sum, plus.row(i, b.Step))
		for k := range a.Inner {
			addScaled(sum, a.Data[i*a.RowStep+k*a.InnerStep], b.row(k, b.Step))
		}
	}
}
