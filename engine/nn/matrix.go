package nn

import "slices"

// lanes is the multiple to which the rows of a [Matrix] are padded.
const lanes = 8

// A Matrix holds float32 rows, each padded with zeros. Copies share their entries. The zero
// Matrix is empty.
type Matrix struct {
	Rows, Columns int
	data          []float32
}

func padded(columns int) int { return (columns + lanes - 1) / lanes * lanes }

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

func (m Matrix) stride() int { return padded(m.Columns) }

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
