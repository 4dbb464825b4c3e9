package numpy

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
)

// maxSide is the most rows or columns that a matrix may have.
const maxSide = math.MaxInt32 - 1

var sparseFormats = []string{"csr", "csc", "coo"}

// A StoredMatrix is a matrix whose entries are yet to be read. Until then, nothing vouches for
// its size.
type StoredMatrix struct {
	Rows, Columns int
	z             *Archive
	key           string // of the array if the matrix is dense, and else what its parts' keys begin with
	format        string // SciPy's name for it, or "" if it is dense
}

// sparsePrefix returns what the keys of a sparse matrix's parts begin with.
func (z *Archive) sparsePrefix(name string) (prefix string, found bool) {
	prefixes := []string{name + "_", name + "."}
	if name == "" {
		prefixes = []string{""}
	}
	for _, prefix := range prefixes {
		if slices.ContainsFunc([]string{"indices", "indptr", "row", "format"}, func(part string) bool { return z.Has(prefix + part) }) {
			return prefix, true
		}
	}
	return "", false
}

// HasMatrix reports whether [Archive.Matrix] would find something under the name.
func (z *Archive) HasMatrix(name string) bool {
	_, sparse := z.sparsePrefix(name)
	return sparse || z.Holds(name)
}

// Matrix opens the sparse matrix with the parts NAME_data, NAME_indices and so on, or NAME.data and
// so on, or else the array NAME, which may be a vector for one column or a pickled matrix. The
// name of what scipy.sparse.save_npz writes is "".
func (z *Archive) Matrix(name string) (m *StoredMatrix, err error) {
	if prefix, sparse := z.sparsePrefix(name); sparse {
		return z.sparseMatrix(prefix)
	}
	if h, _ := z.Peek(name); h.IsPickled() {
		return z.pickledMatrix(name)
	}
	err = z.Read(name, func(a *Array) error {
		if len(a.Shape) < 1 || len(a.Shape) > 2 || slices.Max(a.Shape) > maxSide {
			return a.BadShape("one or two dimensions, each below 2^31")
		}
		m = &StoredMatrix{Rows: a.Shape[0], Columns: 1, z: z, key: name}
		if len(a.Shape) == 2 {
			m.Columns = a.Shape[1]
		}
		return nil
	})
	return m, err
}

func (z *Archive) pickledMatrix(name string) (*StoredMatrix, error) {
	parts := newArchive(z.budget)
	err := z.readAny(name, func(a *Array) error {
		value, err := a.unpickle()
		if err != nil {
			return err
		}
		return parts.addPickled(name, value)
	})
	if err != nil {
		return nil, err
	}
	return parts.Matrix(name)
}

func (z *Archive) sparseMatrix(prefix string) (*StoredMatrix, error) {
	m := &StoredMatrix{z: z, key: prefix, format: "csr"}
	if z.Has(prefix + "row") {
		m.format = "coo"
	}
	if z.Has(prefix + "format") {
		if err := z.Read(prefix+"format", m.readFormat); err != nil {
			return nil, err
		}
	}
	return m, z.Read(prefix+"shape", m.readShape)
}

func (m *StoredMatrix) readFormat(a *Array) error {
	if a.Len != 1 {
		return a.BadShape("one element")
	}
	texts, err := a.Texts()
	if err != nil {
		return err
	}
	if m.format = texts[0]; !slices.Contains(sparseFormats, m.format) {
		return fmt.Errorf("the matrix has the format %.20q; csr, csc and coo are read, so save its tocsr()", m.format)
	}
	return nil
}

func (m *StoredMatrix) readShape(a *Array) error {
	if a.Len != 2 {
		return a.BadShape("two elements, the rows and the columns")
	}
	sides, err := Indices[int32](a, maxSide)
	if err == nil {
		m.Rows, m.Columns = int(sides[0]), int(sides[1])
	}
	return err
}

// ShapeKey returns the key of the array that states the matrix's size.
func (m *StoredMatrix) ShapeKey() string {
	if m.format == "" {
		return m.key
	}
	return m.key + "shape"
}

// Read returns the matrix as it is stored. Only a dense one that is compressed to a sliver of its
// size, and would take much of the file's limit, comes back sparse.
func (m *StoredMatrix) Read() (Matrix, error) {
	if m.format != "" || int64(m.Rows)*int64(m.Columns) > m.z.budget.Limit/2/4 {
		return m.ReadSparse()
	}
	dense := Matrix{Rows: m.Rows, Columns: m.Columns}
	err := m.z.Read(m.key, func(a *Array) (err error) {
		dense.Values, err = readRows(a, a.scanFloat32)
		return err
	})
	return dense, err
}

// ReadSparse returns the matrix in compressed sparse rows, however it is stored.
func (m *StoredMatrix) ReadSparse() (sparse Matrix, err error) {
	switch m.format {
	case "csr":
		return m.readCompressed(m.Rows, m.Columns)
	case "csc":
		if sparse, err = m.readCompressed(m.Columns, m.Rows); err != nil {
			return sparse, err
		}
		return sparse.transposed(m.z.budget)
	case "coo":
		return m.readCoordinates()
	}
	err = m.z.Read(m.key, func(a *Array) (err error) {
		sparse, err = a.nonzeros(m.Rows, m.Columns)
		return err
	})
	return sparse, err
}

func (m *StoredMatrix) readCompressed(rows, columns int) (Matrix, error) {
	out := Matrix{Rows: rows, Columns: columns}
	err := m.readPart("indptr", rows+1, "shape", func(a *Array) (err error) {
		out.Starts, err = Indices[int64](a, math.MaxInt64)
		if err == nil && (out.Starts[0] != 0 || !slices.IsSorted(out.Starts)) {
			return errors.New("the offsets must begin at 0 and never fall")
		}
		return err
	})
	if err != nil {
		return out, err
	}
	entries := int(out.Starts[rows])
	var indicesErr error
	var reading sync.WaitGroup
	reading.Go(func() { out.Indices, indicesErr = m.readIndices("indices", entries, "indptr", columns) })
	out.Values, err = m.readValues(entries, "indptr")
	reading.Wait()
	return out, cmp.Or(indicesErr, err)
}

func (m *StoredMatrix) readCoordinates() (Matrix, error) {
	out := Matrix{Rows: m.Rows, Columns: m.Columns}
	_, entries := m.z.Peek(m.key + "row")
	rows, rowsErr := m.readIndices("row", entries, "row", m.Rows)
	columns, columnsErr := m.readIndices("col", entries, "row", m.Columns)
	values, valuesErr := m.readValues(entries, "row")
	err := cmp.Or(rowsErr, columnsErr, valuesErr, m.z.Reserve(m.Rows, 8))
	if err == nil {
		out.groupByRow(rows, columns, values)
	}
	return out, err
}

func (m *StoredMatrix) readIndices(part string, length int, setBy string, below int) (indices []int32, err error) {
	err = m.readPart(part, length, setBy, func(a *Array) (err error) {
		indices, err = Indices(a, int32(below-1))
		return err
	})
	return indices, err
}

func (m *StoredMatrix) readValues(length int, setBy string) (values []float32, err error) {
	err = m.readPart("data", length, setBy, func(a *Array) (err error) {
		values, err = a.entries()
		return err
	})
	return values, err
}

// readPart reads a vector whose length is set by another part.
func (m *StoredMatrix) readPart(part string, length int, setBy string, use func(*Array) error) error {
	return m.z.Read(m.key+part, func(a *Array) error {
		if !slices.Equal(a.Shape, Shape{length}) {
			return a.BadShape(fmt.Sprintf("shape %v to match %s", Shape{length}, m.key+setBy))
		}
		return use(a)
	})
}
