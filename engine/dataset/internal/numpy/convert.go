package numpy

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"
)

// Indices reads whole numbers from 0 to largest, in the order of the file.
func Indices[I int32 | int64](a *Array, largest I) ([]I, error) {
	if err := a.Reserve(sizeOf[I]()); err != nil {
		return nil, err
	}
	indices := make([]I, a.Len)
	return indices, a.Scan(func(at int, chunk []float64) error {
		dst := indices[at:][:len(chunk)]
		for i, x := range chunk {
			index := I(x)
			if float64(index) != x || index < 0 || index > largest {
				return a.BadElement(at+i, x, fmt.Sprintf("it must be a whole number from 0 to %d", largest))
			}
			dst[i] = index
		}
		return nil
	})
}

// Texts reads strings, or numbers as their digits, in the order of the file.
func (a *Array) Texts() ([]string, error) {
	if err := a.Reserve(16); err != nil {
		return nil, err
	}
	texts := make([]string, 0, a.Len)
	err := a.scanBytes(func(_ int, chunk []byte) error {
		size := 0
		for element := range slices.Chunk(chunk, a.dtype.size) {
			text := a.dtype.decodeText(element)
			if !utf8.ValidString(text) {
				return fmt.Errorf("element %d is %.40q, which is not UTF-8 text", len(texts), text)
			}
			texts, size = append(texts, text), size+len(text)
		}
		return a.budget.Reserve(size, 1)
	})
	return texts, err
}

// Float64s reads a vector or a matrix of finite numbers, with its rows end to end.
func (a *Array) Float64s() ([]float64, error) { return readRows(a, a.ScanFinite) }

func readRows[F float32 | float64](a *Array, scan func(func(int, []F) error) error) ([]F, error) {
	if err := a.Reserve(sizeOf[F]()); err != nil {
		return nil, err
	}
	rows := make([]F, a.Len)
	return rows, scan(func(at int, chunk []F) error {
		if !a.fortran || len(a.Shape) != 2 {
			copy(rows[at:], chunk)
			return nil
		}
		row, column := a.Cell(at)
		for _, x := range chunk {
			rows[row*a.Shape[1]+column] = x
			if row++; row == a.Shape[0] {
				row, column = 0, column+1
			}
		}
		return nil
	})
}

// scanFloat32 is ScanFinite in float32. A number too small for that stays apart from zero, since
// zero means no entry.
func (a *Array) scanFloat32(visit func(at int, chunk []float32) error) error {
	buffer := make([]float32, min(a.Len, chunkBytes/8))
	return a.ScanFinite(func(at int, chunk []float64) error {
		narrowed := buffer[:len(chunk)]
		for i, x := range chunk {
			switch size := math.Abs(x); {
			case size > math.MaxFloat32:
				return a.BadElement(at+i, x, "it must fit a float32")
			case size < math.SmallestNonzeroFloat32 && size > 0:
				x = math.Copysign(math.SmallestNonzeroFloat32, x)
			}
			narrowed[i] = float32(x)
		}
		return visit(at, narrowed)
	})
}

// entries reads the values of a sparse matrix, or returns nil if all are 1.
func (a *Array) entries() (values []float32, err error) {
	err = a.scanFloat32(func(at int, chunk []float32) error {
		if values == nil {
			if !slices.ContainsFunc(chunk, func(x float32) bool { return x != 1 }) {
				return nil
			}
			if err := a.Reserve(4); err != nil {
				return err
			}
			values = ones(a.Len)
		}
		copy(values[at:], chunk)
		return nil
	})
	return values, err
}

// nonzeros reads a dense matrix as a sparse one, without ever holding its zeros.
func (a *Array) nonzeros(rows, columns int) (Matrix, error) {
	m := Matrix{Rows: rows, Columns: columns}
	if a.fortran {
		m.Rows, m.Columns = columns, rows
	}
	if err := a.budget.Reserve(m.Rows, 8); err != nil {
		return m, err
	}
	m.Starts = make([]int64, m.Rows+1)
	err := a.scanFloat32(func(at int, chunk []float32) error {
		before := len(m.Indices)
		for i, x := range chunk {
			if x != 0 {
				m.Starts[(at+i)/m.Columns+1]++
				m.Indices, m.Values = append(m.Indices, int32((at+i)%m.Columns)), append(m.Values, x)
			}
		}
		return a.budget.Reserve(len(m.Indices)-before, 2*8) // a slice that grows is held twice
	})
	for r := range m.Rows {
		m.Starts[r+1] += m.Starts[r]
	}
	if err != nil || !a.fortran {
		return m, err
	}
	return m.transposed(a.budget)
}
