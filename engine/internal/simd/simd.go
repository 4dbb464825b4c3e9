// Package simd holds the engine's inner loops, each as AVX2 assembly with a twin in Go.
//
// Twins give the same bits: they add in the same order and never fuse a multiplication with an
// addition. The Go twins run on other processors, under the build tag purego, and with
// GODEBUG=cpu.avx2=off.
package simd

//go:generate go run -modfile=../../../tools/gen.mod gen.go -pkg simd -out kernels_amd64.s -stubs kernels_amd64.go

// Lanes is the multiple to which the rows of a [Table] are padded.
const Lanes = 4

// A Table is a matrix of float64 whose rows are padded with zeros to a multiple of [Lanes].
type Table struct {
	Stride int
	Data   []float64
}

// NewTable returns a table of zeros.
func NewTable(rows, columns int) Table {
	stride := (columns + Lanes - 1) / Lanes * Lanes
	return Table{Stride: stride, Data: make([]float64, rows*stride)}
}

// Row returns row i with its padding.
func (t Table) Row(i int32) []float64 { return t.Data[int(i)*t.Stride:][:t.Stride:t.Stride] }

// AddRows adds the given rows, in order, to dst[:t.Stride]. The assembly does not check that the
// rows exist.
func (t Table) AddRows(dst []float64, rows []int32) {
	if hasAVX2 {
		addRowsAVX2(dst[:t.Stride], t.Data, rows)
		return
	}
	t.addRows(dst, rows)
}

func (t Table) addRows(dst []float64, rows []int32) {
	dst = dst[:t.Stride]
	for _, i := range rows {
		for k, x := range t.Row(i) {
			dst[k] += x
		}
	}
}

// AddScaledRows is [Table.AddRows] with rows[i] multiplied by scales[i].
func (t Table) AddScaledRows(dst []float64, rows []int32, scales []float64) {
	if hasAVX2 {
		addScaledRowsAVX2(dst[:t.Stride], t.Data, rows, scales[:len(rows)])
		return
	}
	t.addScaledRows(dst, rows, scales)
}

func (t Table) addScaledRows(dst []float64, rows []int32, scales []float64) {
	dst = dst[:t.Stride]
	for n, i := range rows {
		for k, x := range t.Row(i) {
			dst[k] += float64(scales[n] * x)
		}
	}
}
