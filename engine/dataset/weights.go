package dataset

import (
	"bytes"
	"fmt"
	"io"

	"gonum.org/v1/gonum/mat"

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
	a, err := openArray(r, size)
	if err != nil {
		return nil, err
	}
	if err := a.checkMatrix(); err != nil {
		return nil, err
	}
	if a.len == 0 {
		return nil, fmt.Errorf("the array has shape %v, so it is empty", a.shape)
	}
	values := make([]float64, a.len)
	err = a.scan(func(at int, chunk []float64) error {
		place(values, a, at, chunk)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return mat.NewDense(a.shape[0], a.shape[1], values), nil
}

// EncodeWeights returns w as a .npy file of float64. Equal matrices give equal bytes.
func EncodeWeights(w *mat.Dense) []byte {
	rows, columns := w.Dims()
	head := encodeHeader("<f8", shape{rows, columns})
	data := append(make([]byte, 0, len(head)+8*rows*columns), head...)
	for i := range rows {
		data = append(data, view[byte](w.RawRowView(i))...)
	}
	return data
}
