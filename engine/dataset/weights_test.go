package dataset_test

import (
	"bytes"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/dataset"
)

func TestWeightsMatchNumPy(t *testing.T) {
	const path = "testdata/weights.npy"
	want := mat.NewDense(3, 2, []float64{1, -2.5, 0.1, 4, 5, 6e-300})
	equal(t, "same matrix", mat.Equal(must(dataset.ReadWeights(path)), want), true)
	equal(t, "file", string(dataset.EncodeWeights(want)), string(must(os.ReadFile(path))))
}

func TestEncodeWeightsOfAView(t *testing.T) {
	view := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6}).Slice(0, 2, 1, 3).(*mat.Dense)
	equal(t, "same matrix", mat.Equal(must(dataset.DecodeWeights(dataset.EncodeWeights(view))), view), true)
}

func TestEveryDtype(t *testing.T) {
	for _, order := range []string{"<", ">"} {
		for code, c := range map[string]struct {
			file []byte
			want []float64
		}{
			"b1": {npy(order+"b1", "(1, 2)", true, false), []float64{1, 0}},
			"i1": {npy[int8](order+"i1", "(1, 2)", -128, 1), []float64{-128, 1}},
			"i2": {npy[int16](order+"i2", "(1, 2)", -300, 1), []float64{-300, 1}},
			"i4": {npy[int32](order+"i4", "(1, 2)", -1<<30, 1), []float64{-1 << 30, 1}},
			"i8": {npy[int64](order+"i8", "(1, 2)", -1<<40, 1), []float64{-1 << 40, 1}},
			"u1": {npy[uint8](order+"u1", "(1, 2)", 255, 1), []float64{255, 1}},
			"u2": {npy[uint16](order+"u2", "(1, 2)", 1<<15, 1), []float64{1 << 15, 1}},
			"u4": {npy[uint32](order+"u4", "(1, 2)", 1<<31, 1), []float64{1 << 31, 1}},
			"u8": {npy[uint64](order+"u8", "(1, 2)", 1<<63, 1), []float64{1 << 63, 1}},
			"f2": {npy[uint16](order+"f2", "(1, 4)", 0xc100, 0x7bff, 0x0400, 0x0001), []float64{-2.5, 65504, 0x1p-14, 0x1p-24}},
			"f4": {npy[float32](order+"f4", "(1, 2)", -0.25, 1), []float64{-0.25, 1}},
			"f8": {npy(order+"f8", "(1, 2)", 0.1, 1), []float64{0.1, 1}},
		} {
			if got := must(dataset.DecodeWeights(c.file)).RawRowView(0); !slices.Equal(got, c.want) {
				t.Errorf("%s%s: got %v, want %v", order, code, got, c.want)
			}
		}
	}
}

func TestFortranOrderAcrossChunks(t *testing.T) {
	values := make([]float64, 7*9001)
	for i := range values {
		values[i] = float64(i)
	}
	got := must(dataset.DecodeWeights(inFortranOrder(npy("<f8", "(9001, 7)", values...))))
	equal(t, "is the transpose", mat.Equal(got, mat.NewDense(7, 9001, values).T()), true)
}

func TestHeadersOfOtherWriters(t *testing.T) {
	const plain = "{'descr': '|u1', 'fortran_order': False, 'shape': (1, 1), }\n"
	for name, file := range map[string][]byte{
		"Python 2":  rawNPY(`{'descr': '|u1', 'fortran_order': False, 'shape': (1L, 1L), }`, []byte{7}),
		"reordered": rawNPY(`{"shape":(1,1),"fortran_order":True,"descr":"u1"}`, []byte{7}),
		"version 2": []byte("\x93NUMPY\x02\x00\x3c\x00\x00\x00" + plain + "\x07"),
		"version 3": []byte("\x93NUMPY\x03\x00\x3c\x00\x00\x00" + plain + "\x07"),
	} {
		equal(t, name, must(dataset.DecodeWeights(file)).At(0, 0), 7)
	}
}

func TestBadWeights(t *testing.T) {
	good := npy("<f8", "(1, 2)", 1.0, 2.0)
	for words, file := range map[string][]byte{
		"not an array":                      []byte("PK\x03\x04 and so on"),
		"truncated within its header":       good[:20],
		"takes 16 bytes, but 15 follow":     good[:len(good)-1],
		"takes 16 bytes, but 17 follow":     append(bytes.Clone(good), 0),
		"version 9":                         []byte("\x93NUMPY\x09\x00"),
		"4294967295 bytes long":             []byte("\x93NUMPY\x02\x00\xff\xff\xff\xff"),
		"does not describe a plain array":   npy[byte]("<f8", "(-1, 2)"),
		"plain array: \"{'descr': [(":       rawNPY("{'descr': [('a', '<f8')], 'fortran_order': False, 'shape': (0,), }", nil),
		"shape (4294967296, 4294967296)":    npy[byte]("<f8", "(4294967296, 4294967296)"),
		"which no file holds":               npy[byte]("<f8", "(99999999999999999999, 0)"),
		"shape (2,); it must have two":      floats(1, 2),
		"shape (); it must have two":        npy("<f8", "()", 1.0),
		"shape (0, 3), so it is empty":      npy[byte]("<f8", "(0, 3)"),
		`dtype "<c8"`:                       npy[complex64]("<c8", "(1, 1)", 1),
		`dtype "<f16"`:                      npy("<f16", "(1, 1)", 0.0, 0.0),
		"pickled":                           npy[byte]("|O", "()", 0x80),
		"text, not numbers":                 npy("<U1", "(1, 1)", '1'),
		"row 0, column 1 is NaN":            npy("<f8", "(1, 2)", 1, math.NaN()),
		"row 0, column 0 is NaN":            npy[uint16]("<f2", "(1, 1)", 0x7e00),
		"row 1, column 0 is -Inf; numbers ": inFortranOrder(npy[uint16]("<f2", "(2, 2)", 0, 0xfc00, 0, 0)),
	} {
		_, err := dataset.DecodeWeights(file)
		wantInvalid(t, err, "weights", words)
		path := save(t, file)
		_, err = dataset.ReadWeights(path)
		wantInvalid(t, err, path, words)
	}
}
