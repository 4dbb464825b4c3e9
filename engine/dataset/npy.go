package dataset

import (
	"errors"
	"fmt"
	"io"
	"math"
)

// chunkBytes is little enough for a chunk to stay in cache from its reading to its conversion.
const chunkBytes = 128 << 10

// An array is a .npy file whose header has been read. Its elements can be read once, in chunks,
// so that only their converted form is ever held in full.
type array struct {
	header
	len  int
	data io.Reader
}

// openArray reads the header of a .npy file of the given size, and checks that the two agree.
func openArray(r io.Reader, size int64) (*array, error) {
	rest := &io.LimitedReader{R: r, N: size}
	h, err := readHeader(rest)
	if err != nil {
		return nil, err
	}
	if claimed := h.shape.elements() * float64(h.dtype.size); claimed != float64(rest.N) {
		return nil, fmt.Errorf("the header claims shape %.80v, which takes %.15g bytes, but %d follow it", h.shape, claimed, rest.N)
	}
	return &array{header: h, len: int(rest.N) / h.dtype.size, data: r}, nil
}

// scanBytes calls visit on successive chunks of elements, with the position of the first.
func (a *array) scanBytes(visit func(at int, chunk []byte) error) error {
	size := a.dtype.size
	step := min(a.len, max(chunkBytes/max(size, 8), 1))
	buffer := view[byte](make([]uint64, (step*size+7)/8)) // aligned for any number
	for at := 0; at < a.len; at += step {
		chunk := buffer[:min(step, a.len-at)*size]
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

// scan is scanBytes for an array of numbers, which must be finite.
func (a *array) scan(visit func(at int, chunk []float64) error) error {
	if a.dtype.isText() {
		return errors.New("the array holds text, not numbers")
	}
	buffer := make([]float64, min(a.len, chunkBytes/8))
	return a.scanBytes(func(at int, raw []byte) error {
		chunk := buffer[:len(raw)/a.dtype.size]
		a.dtype.decodeNumbers(chunk, raw)
		for i, x := range chunk {
			if x-x != 0 { // true only for NaN and the infinities
				return a.badElement(at+i, x, "numbers must be finite")
			}
		}
		return visit(at, chunk)
	})
}

// cell returns where in a matrix the element at the given position of the file belongs.
func (a *array) cell(at int) (row, column int) {
	if a.fortran {
		return at % a.shape[0], at / a.shape[0]
	}
	return at / a.shape[1], at % a.shape[1]
}

func (a *array) badElement(at int, x float64, rule string) error {
	if len(a.shape) != 2 {
		return fmt.Errorf("element %d is %.15g; %s", at, x, rule)
	}
	row, column := a.cell(at)
	return fmt.Errorf("row %d, column %d is %.15g; %s", row, column, x, rule)
}

func (a *array) checkVector() error {
	if len(a.shape) != 1 {
		return fmt.Errorf("the array has shape %.80v; it must have one dimension", a.shape)
	}
	return nil
}

func (a *array) checkMatrix() error {
	if len(a.shape) != 2 {
		return fmt.Errorf("the array has shape %.80v; it must have two dimensions", a.shape)
	}
	return nil
}

// readIndices reads a vector of whole numbers from 0 to largest.
func readIndices[I int32 | int64](a *array, largest I) ([]I, error) {
	if err := a.checkVector(); err != nil {
		return nil, err
	}
	indices := make([]I, a.len)
	return indices, a.scan(func(at int, chunk []float64) error {
		dst := indices[at:][:len(chunk)]
		for i, x := range chunk {
			index := I(x)
			if float64(index) != x || index < 0 || index > largest {
				return a.badElement(at+i, x, fmt.Sprintf("it must be a whole number from 0 to %d", largest))
			}
			dst[i] = index
		}
		return nil
	})
}

// narrow converts a chunk to float32. A number too small for that stays apart from zero, since
// zero means no edge or no feature.
func (a *array) narrow(dst []float32, at int, chunk []float64) error {
	dst = dst[:len(chunk)]
	for i, x := range chunk {
		switch size := math.Abs(x); {
		case size > math.MaxFloat32:
			return a.badElement(at+i, x, "it must fit a float32")
		case size < math.SmallestNonzeroFloat32 && size > 0:
			x = math.Copysign(math.SmallestNonzeroFloat32, x)
		}
		dst[i] = float32(x)
	}
	return nil
}

// place stores a chunk of a matrix in dst, which holds the rows end to end.
func place[F float32 | float64](dst []F, a *array, at int, chunk []F) {
	if !a.fortran {
		copy(dst[at:], chunk)
		return
	}
	row, column := a.cell(at)
	for _, x := range chunk {
		dst[row*a.shape[1]+column] = x
		if row++; row == a.shape[0] {
			row, column = 0, column+1
		}
	}
}
