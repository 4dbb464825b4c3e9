package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// A csr is a matrix in compressed sparse rows, as SciPy saves one: within a row, the columns may
// come in any order and repeat.
type csr struct {
	rows, columns int
	starts        []int64
	indices       []int32
	values        []float32 // nil if all are 1, as in most files
}

// csrKeys names the arrays of one matrix in an archive.
type csrKeys struct{ data, indices, indptr, shape string }

var (
	adjacencyKeys = csrKeys{"adj_data", "adj_indices", "adj_indptr", "adj_shape"}
	featureKeys   = csrKeys{"attr_data", "attr_indices", "attr_indptr", "attr_shape"}
)

func (k csrKeys) list() []string { return []string{k.data, k.indices, k.indptr, k.shape} }

// readShape returns a matrix without entries. Nothing vouches for its size until readEntries.
func readShape(z *archive, keys csrKeys) (m csr, err error) {
	err = z.read(keys.shape, func(a *array) error {
		if a.len != 2 {
			return fmt.Errorf("the array has %d elements; it must have two, the rows and the columns", a.len)
		}
		dims, err := readIndices[int32](a, spec.MaxNodes)
		if err == nil {
			m.rows, m.columns = int(dims[0]), int(dims[1])
		}
		return err
	})
	return m, err
}

func (m *csr) readEntries(z *archive, keys csrKeys) error {
	err := z.read(keys.indptr, func(a *array) (err error) {
		if a.len != m.rows+1 {
			return fmt.Errorf("the array has %d elements, but the %d rows of %s need %d", a.len, m.rows, keys.shape, m.rows+1)
		}
		m.starts, err = readIndices[int64](a, math.MaxInt64)
		if err == nil && (m.starts[0] != 0 || !slices.IsSorted(m.starts)) {
			return errors.New("the offsets must begin at 0 and never fall")
		}
		return err
	})
	if err != nil {
		return err
	}
	readPerEntry := func(key string, use func(*array) error) error {
		return z.read(key, func(a *array) error {
			if entries := m.starts[m.rows]; int64(a.len) != entries {
				return fmt.Errorf("the array has %d elements, but %s counts %d", a.len, keys.indptr, entries)
			}
			return use(a)
		})
	}
	return concurrently(
		func() error { return readPerEntry(keys.indices, m.readColumns) },
		func() error { return readPerEntry(keys.data, m.readValues) },
	)
}

func (m *csr) readColumns(a *array) (err error) {
	m.indices, err = readIndices(a, int32(m.columns-1))
	return err
}

func (m *csr) readValues(a *array) error {
	if err := a.checkVector(); err != nil {
		return err
	}
	return a.scan(func(at int, chunk []float64) error {
		if m.values == nil {
			if !slices.ContainsFunc(chunk, func(x float64) bool { return x != 1 }) {
				return nil
			}
			m.values = ones(a.len)
		}
		return a.narrow(m.values[at:], at, chunk)
	})
}

func ones(n int) []float32 { return slices.Repeat([]float32{1}, n) }

// canonicalize makes the columns of each row ascend. As SciPy does, it sums the entries that
// share a place, and then drops zeros. It returns how many entries were added to another.
func (m *csr) canonicalize() (repeats int) {
	if m.canonical() {
		return 0
	}
	if m.values == nil {
		m.values = ones(len(m.indices))
	}
	type entry struct {
		column int32
		value  float32
	}
	var row []entry
	kept := 0
	for r := range m.rows {
		row = row[:0]
		for i := m.starts[r]; i < m.starts[r+1]; i++ {
			if m.values[i] != 0 {
				row = append(row, entry{m.indices[i], m.values[i]})
			}
		}
		slices.SortFunc(row, func(a, b entry) int { return cmp.Compare(a.column, b.column) })
		m.starts[r] = int64(kept)
		var sum float32
		for i, e := range row {
			sum += e.value
			if i+1 < len(row) && row[i+1].column == e.column {
				repeats++
			} else if sum != 0 {
				m.indices[kept], m.values[kept] = e.column, sum
				kept, sum = kept+1, 0
			}
		}
	}
	m.starts[m.rows] = int64(kept)
	m.indices, m.values = m.indices[:kept], m.values[:kept]
	return repeats
}

func (m *csr) canonical() bool {
	for r := range m.rows {
		for i := m.starts[r] + 1; i < m.starts[r+1]; i++ {
			if m.indices[i-1] >= m.indices[i] {
				return false
			}
		}
	}
	return !slices.Contains(m.values, 0)
}
