package numpy

import (
	"cmp"
	"slices"

	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

// A Matrix is dense, with its rows end to end in Values, or in compressed sparse rows. As in SciPy,
// the columns of a sparse row may come in any order and repeat.
type Matrix struct {
	Rows, Columns int
	Starts        []int64 // nil if the matrix is dense
	Indices       []int32
	Values        []float32 // may be nil in a sparse matrix if all are 1, as in most files
}

func ones(n int) []float32 { return slices.Repeat([]float32{1}, n) }

// groupByRow fills m from entries in any order. Values may be nil.
func (m *Matrix) groupByRow(rows, columns []int32, values []float32) {
	// Counting two places ahead lets starts[r+1] serve as r's cursor, and end as the next start.
	starts := make([]int64, m.Rows+2)
	for _, r := range rows {
		starts[int(r)+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	m.Starts, m.Indices, m.Values = starts[:m.Rows+1], make([]int32, len(rows)), slices.Clone(values)
	for i, r := range rows {
		at := starts[r+1]
		starts[r+1]++
		if m.Indices[at] = columns[i]; values != nil {
			m.Values[at] = values[i]
		}
	}
}

// transposed returns the transpose of a sparse matrix.
func (m *Matrix) transposed(b *unpack.Budget) (Matrix, error) {
	t := Matrix{Rows: m.Columns, Columns: m.Rows}
	if err := b.Reserve(t.Rows, 8); err != nil {
		return t, err
	}
	rows := make([]int32, 0, len(m.Indices))
	for r := range int32(m.Rows) {
		for range m.Starts[r+1] - m.Starts[r] {
			rows = append(rows, r)
		}
	}
	t.groupByRow(m.Indices, rows, m.Values)
	return t, nil
}

// AppendRow gives a sparse matrix the row of another, with its values spelled out.
func (m *Matrix) AppendRow(from *Matrix, row int) {
	for i := from.Starts[row]; i < from.Starts[row+1]; i++ {
		value := float32(1)
		if from.Values != nil {
			value = from.Values[i]
		}
		m.Indices, m.Values = append(m.Indices, from.Indices[i]), append(m.Values, value)
	}
	m.Starts = append(m.Starts, int64(len(m.Indices)))
}

// Full reports whether Values holds every entry in order, as it does in a dense matrix.
func (m *Matrix) Full() bool {
	return len(m.Values) == m.Rows*m.Columns && (m.Starts == nil || m.ascends())
}

// Canonicalize makes the columns of each sparse row ascend. As SciPy does, it sums the entries that
// share a place, and then drops zeros. It returns how many entries were added to another.
func (m *Matrix) Canonicalize() (repeats int) {
	if m.ascends() && !slices.Contains(m.Values, 0) {
		return 0
	}
	if m.Values == nil {
		m.Values = ones(len(m.Indices))
	}
	type entry struct {
		column int32
		value  float32
	}
	var row []entry
	kept := 0
	for r := range m.Rows {
		row = row[:0]
		for i := m.Starts[r]; i < m.Starts[r+1]; i++ {
			if m.Values[i] != 0 {
				row = append(row, entry{m.Indices[i], m.Values[i]})
			}
		}
		slices.SortFunc(row, func(a, b entry) int { return cmp.Compare(a.column, b.column) })
		m.Starts[r] = int64(kept)
		var sum float32
		for i, e := range row {
			sum += e.value
			if i+1 < len(row) && row[i+1].column == e.column {
				repeats++
			} else if sum != 0 {
				m.Indices[kept], m.Values[kept] = e.column, sum
				kept, sum = kept+1, 0
			}
		}
	}
	m.Starts[m.Rows] = int64(kept)
	m.Indices, m.Values = m.Indices[:kept], m.Values[:kept]
	return repeats
}

func (m *Matrix) ascends() bool {
	for r := range m.Rows {
		for i := m.Starts[r] + 1; i < m.Starts[r+1]; i++ {
			if m.Indices[i-1] >= m.Indices[i] {
				return false
			}
		}
	}
	return true
}
