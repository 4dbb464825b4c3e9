package dataset

import (
	"bytes"
	"fmt"
	"io"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// ReadWeights reads a matrix of finite numbers from a .npy file.
func ReadWeights(path string) (*mat.Dense, error) {
	return readFile(path, func(in *input) (*mat.Dense, error) {
		file, err := in.random()
		if err != nil {
			return nil, err
		}
		return readWeights(file, file.Size())
	})
}

// DecodeWeights is [ReadWeights] for a file in memory. It keeps no reference to data.
func DecodeWeights(data []byte) (*mat.Dense, error) {
	w, err := readWeights(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, spec.Invalidf("weights: %w", err)
	}
	return w, nil
}

func readWeights(r io.Reader, size int64) (*mat.Dense, error) {
	a, err := numpy.OpenArray(r, size)
	switch {
	case err != nil:
		return nil, err
	case len(a.Shape) != 2:
		return nil, a.BadShape("two dimensions")
	case a.Len == 0:
		return nil, fmt.Errorf("the array has shape %v, so it is empty", a.Shape)
	}
	values, err := a.Float64s()
	if err != nil {
		return nil, err
	}
	return mat.NewDense(a.Shape[0], a.Shape[1], values), nil
}

// EncodeWeights returns w as a .npy file of float64. Equal matrices give equal bytes.
func EncodeWeights(w *mat.Dense) []byte {
	rows, columns := w.Dims()
	return numpy.Encode(numpy.Shape{rows, columns}, mat.DenseCopyOf(w).RawMatrix().Data)
}
