package tensor

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/internal/unpack"
	"github.com/graphsiege/graphsiege/engine/nn"
)

// A Tensor is a view of a storage that is yet to be read. Until then, nothing vouches for its shape.
type Tensor struct {
	Key   string
	Shape []int

	element elementType
	offset  int   // in entries
	strides []int // in entries
	storage func() ([]byte, error)
	budget  *unpack.Budget
}

// Errorf returns an error that begins with the tensor's key.
func (t Tensor) Errorf(format string, args ...any) error {
	return fmt.Errorf("%.80q: %w", t.Key, fmt.Errorf(format, args...))
}

// checkLayout keeps all sums of products of a shape and strides from overflowing.
func (t Tensor) checkLayout() error {
	absurd := func(n int) bool { return n < 0 || n > math.MaxInt32 }
	if len(t.Shape) > maxDimensions || len(t.strides) != len(t.Shape) || t.offset < 0 ||
		slices.ContainsFunc(t.Shape, absurd) || slices.ContainsFunc(t.strides, absurd) {
		return t.Errorf("its shape or strides are damaged; the limits are %d dimensions, each below 2^31", maxDimensions)
	}
	return nil
}

// Transposed returns a view with the dimensions in reverse.
func (t Tensor) Transposed() Tensor {
	t.Shape, t.strides = slices.Clone(t.Shape), slices.Clone(t.strides)
	slices.Reverse(t.Shape)
	slices.Reverse(t.strides)
	return t
}

// Matrix returns a copy of the last two dimensions, at index 0 of any others. A vector is one row.
// Its entries are finite.
func (t Tensor) Matrix() (nn.Matrix, error) {
	m, err := t.matrix()
	if err != nil {
		return nn.Matrix{}, t.Errorf("%w", err)
	}
	return m, nil
}

func (t Tensor) matrix() (m nn.Matrix, err error) {
	float, ok := floats[t.element]
	if !ok {
		return m, fmt.Errorf("its type is %.40q; a weight is float16, bfloat16, float32 or float64", t.element)
	}
	data, err := t.storage()
	if err != nil {
		return m, err
	}
	rows, columns := lastTwo(t.Shape, 1)
	down, across := lastTwo(t.strides, 0)
	switch stored := len(data) / float.size; {
	case slices.Contains(t.Shape, 0):
		return m, errors.New("it is empty")
	case rows*columns > stored:
		return m, fmt.Errorf("it claims %d entries, but the file stores %d for it", rows*columns, stored)
	case (rows-1)*down+(columns-1)*across >= stored-t.offset:
		return m, fmt.Errorf("it reaches beyond the %d entries that the file stores for it", stored)
	}
	if err := reserve(t.budget, rows*(columns+nn.Lanes-1), 4); err != nil {
		return m, err
	}
	m = nn.NewMatrix(rows, columns)
	for i := range rows {
		row := m.Row(i)
		for j := range row {
			x := float.read(data[(t.offset+i*down+j*across)*float.size:])
			if row[j] = x; x-x != 0 {
				return m, fmt.Errorf("it holds %v as float32; a weight must be finite", x)
			}
		}
	}
	return m, nil
}

func lastTwo(values []int, missing int) (int, int) {
	padded := append([]int{missing, missing}, values...)
	return padded[len(values)], padded[len(values)+1]
}

// Bytes returns the entries of a vector of U8 in safetensors, without copying them.
func (t Tensor) Bytes() ([]byte, error) {
	data, err := t.storage()
	if err != nil || t.element != u8 || !slices.Equal(t.Shape, []int{len(data)}) {
		return nil, t.Errorf("it is not a vector of bytes")
	}
	return data, nil
}
