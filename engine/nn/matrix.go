package nn

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/nn/internal/kernel"
)

// A Matrix holds float32 rows, each padded with zeros. Copies share their entries. The zero
// Matrix is empty.
type Matrix struct {
	Rows, Columns int
	data          []float32
}

// Lanes is the multiple to which rows are padded.
const Lanes = kernel.Lanes

func padded(columns int) int { return (columns + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes }

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, columns int) Matrix {
	return Matrix{Rows: rows, Columns: columns, data: make([]float32, rows*padded(columns))}
}

// MatrixOf returns a copy of values, which holds the rows end to end.
func MatrixOf(rows, columns int, values []float32) Matrix {
	m := NewMatrix(rows, columns)
	for i := range rows {
		copy(m.Row(i), values[i*columns:])
	}
	return m
}

// Vector returns values as a matrix of one row. It keeps the slice, and uses its spare capacity. The
// row has at least one column.
func Vector(values []float32) Matrix {
	columns := max(len(values), 1)
	return Matrix{Rows: 1, Columns: columns, data: append(values, make([]float32, padded(columns)-len(values))...)}
}

func (m Matrix) stride() int { return padded(m.Columns) }

func (m Matrix) rows() kernel.Rows { return kernel.Rows{Data: m.data, Step: m.stride()} }

// Slice returns the rows from one up to another, and shares their entries.
func (m Matrix) Slice(from, to int) Matrix {
	return Matrix{Rows: to - from, Columns: m.Columns, data: m.data[from*m.stride() : to*m.stride()]}
}

// CopyFrom sets the entries to those of a matrix of the same shape.
func (m Matrix) CopyFrom(src Matrix) {
	mustFit(m.sameShape(src))
	copy(m.data, src.data)
}

func (m Matrix) sameShape(other Matrix) bool {
	return m.Rows == other.Rows && m.Columns == other.Columns
}

// mustFit guards the assembly, which checks no bounds.
func mustFit(fits bool) {
	if !fits {
		panic("nn: the shapes do not fit")
	}
}

// Empty reports whether the matrix has no entries.
func (m Matrix) Empty() bool { return len(m.data) == 0 }

// Row returns row i, without its padding.
func (m Matrix) Row(i int) []float32 { return m.data[i*m.stride():][:m.Columns:m.Columns] }

// Values returns a copy of the rows, end to end.
func (m Matrix) Values() []float32 {
	values := make([]float32, 0, m.Rows*m.Columns)
	for i := range m.Rows {
		values = append(values, m.Row(i)...)
	}
	return values
}

// Clone returns a matrix with entries of its own.
func (m Matrix) Clone() Matrix {
	m.data = slices.Clone(m.data)
	return m
}

// Transposed returns a copy with rows and columns exchanged.
func (m Matrix) Transposed() Matrix {
	out := NewMatrix(m.Columns, m.Rows)
	m.transposeTo(out)
	return out
}

func (m Matrix) transposeTo(dst Matrix) {
	for i := range m.Rows {
		for j, x := range m.Row(i) {
			dst.Row(j)[i] = x
		}
	}
}
