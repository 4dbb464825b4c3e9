// Package numpy reads and writes the containers of NumPy and SciPy: .npy arrays, .npz archives,
// and matrices that are dense, sparse or pickled. It knows nothing of what they mean.
//
// It is safe on any bytes. What it allocates is bounded by the size of the file.
package numpy

import (
	"errors"
	"fmt"
	"io"

	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

// chunkBytes is little enough for a chunk to stay in cache from its reading to its conversion.
const chunkBytes = 128 << 10

var errPickled = errors.New("the array holds pickled Python objects; save plain numbers or strings, as astype(float) and astype(str) give")

// An Array is a .npy file whose header has been read. Its elements can be read once, in chunks,
// so that only their converted form is ever held in full.
type Array struct {
	Header
	Len    int
	data   io.Reader
	budget *unpack.Budget
}

// OpenArray reads the header of a .npy file of the given size, and checks that the two agree.
func OpenArray(r io.Reader, size int64) (*Array, error) {
	a, err := openArray(r, size, unpack.NewBudget(size, unpackRatio))
	if err == nil && a.IsPickled() {
		return nil, errPickled
	}
	return a, err
}

func openArray(r io.Reader, size int64, b *unpack.Budget) (*Array, error) {
	rest := &io.LimitedReader{R: r, N: size}
	h, err := readHeader(rest)
	if err != nil {
		return nil, err
	}
	return newArray(h, r, rest.N, b)
}

func newArray(h Header, data io.Reader, size int64, b *unpack.Budget) (*Array, error) {
	if claimed := h.Shape.elements() * float64(h.dtype.size); claimed != float64(size) && !h.IsPickled() {
		return nil, fmt.Errorf("the header claims shape %.80v, which takes %.15g bytes, but %d follow it", h.Shape, claimed, size)
	}
	return &Array{Header: h, Len: int(size) / h.dtype.size, data: data, budget: b}, nil
}

// Reserve counts the memory that the caller will take for each element against the file's limit.
func (a *Array) Reserve(bytesEach int) error { return a.budget.Reserve(a.Len, bytesEach) }

// scanBytes calls visit on successive chunks of elements, with the position of the first.
func (a *Array) scanBytes(visit func(at int, chunk []byte) error) error {
	size := a.dtype.size
	step := min(a.Len, max(chunkBytes/max(size, 8), 1))
	buffer := view[byte](make([]uint64, (step*size+7)/8)) // aligned for any number
	for at := 0; at < a.Len; at += step {
		chunk := buffer[:min(step, a.Len-at)*size]
		if _, err := io.ReadFull(a.data, chunk); err != nil {
			return damaged(err)
		}
		if err := visit(at, chunk); err != nil {
			return err
		}
	}
	// An archive compares its checksum on the read that meets the end.
	if _, err := io.Copy(io.Discard, a.data); err != nil {
		return damaged(err)
	}
	return nil
}

func damaged(cause error) error { return fmt.Errorf("the data is damaged or truncated: %w", cause) }

// Scan calls visit on successive chunks of numbers, with the position of the first.
func (a *Array) Scan(visit func(at int, chunk []float64) error) error {
	if a.IsText() {
		return errors.New("the array holds text, not numbers")
	}
	buffer := make([]float64, min(a.Len, chunkBytes/8))
	return a.scanBytes(func(at int, raw []byte) error {
		chunk := buffer[:len(raw)/a.dtype.size]
		a.dtype.decodeNumbers(chunk, raw)
		return visit(at, chunk)
	})
}

// ScanFinite is [Array.Scan] that refuses NaN and the infinities.
func (a *Array) ScanFinite(visit func(at int, chunk []float64) error) error {
	return a.Scan(func(at int, chunk []float64) error {
		for i, x := range chunk {
			if x-x != 0 {
				return a.BadElement(at+i, x, "numbers must be finite")
			}
		}
		return visit(at, chunk)
	})
}

// Cell returns where in a matrix the element at the given position of the file belongs. A vector
// is one column.
func (a *Array) Cell(at int) (row, column int) {
	if a.fortran || len(a.Shape) == 1 {
		return at % a.Shape[0], at / a.Shape[0]
	}
	return at / a.Shape[1], at % a.Shape[1]
}

// BadElement says that x, at the given position of the file, breaks a rule.
func (a *Array) BadElement(at int, x float64, rule string) error {
	if len(a.Shape) != 2 {
		return fmt.Errorf("element %d is %.15g; %s", at, x, rule)
	}
	row, column := a.Cell(at)
	return fmt.Errorf("row %d, column %d is %.15g; %s", row, column, x, rule)
}

// BadShape says that the array's shape is not what it must have.
func (a *Array) BadShape(want string) error {
	return fmt.Errorf("the array has shape %.80v; it must have %s", a.Shape, want)
}
