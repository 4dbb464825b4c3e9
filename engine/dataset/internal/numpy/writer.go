package numpy

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"math"
	"reflect"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
)

// An Element is what a [Writer] can write an array of.
type Element interface {
	bool | int32 | int64 | float32 | float64
}

func descrOf[E Element]() string {
	switch t := reflect.TypeFor[E](); t.Kind() {
	case reflect.Bool:
		return "|b1"
	case reflect.Float32, reflect.Float64:
		return fmt.Sprint("<f", t.Size())
	default:
		return fmt.Sprint("<i", t.Size())
	}
}

// Encode returns a .npy file of the elements, which are in C order.
func Encode[E Element](shape Shape, elements []E) []byte {
	return append(encodeHeader(descrOf[E](), shape), view[byte](elements)...)
}

// A Writer writes a .npz file, one array after another. Equal arrays give equal bytes. After an
// error it writes nothing, and Close returns that error.
type Writer struct {
	zip *zip.Writer
	out *bufio.Writer // of the present array
	err error
}

// NewWriter returns a Writer to w.
func NewWriter(w io.Writer) *Writer {
	z := &Writer{zip: zip.NewWriter(w), out: bufio.NewWriterSize(nil, chunkBytes)}
	z.zip.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.DefaultCompression) })
	return z
}

// Close finishes the file.
func (z *Writer) Close() error {
	if z.flush(); z.err != nil {
		return z.err
	}
	return z.zip.Close()
}

// Begin starts an array. Its elements go to put in C order, before the next array begins.
func Begin[E Element](z *Writer, key string, shape ...int) (put func(...E)) {
	return begin[E](z, key, descrOf[E](), shape, zip.Store)
}

// BeginDeflated is [Begin] for an array that is mostly zeros.
func BeginDeflated[E Element](z *Writer, key string, shape ...int) (put func(...E)) {
	return begin[E](z, key, descrOf[E](), shape, zip.Deflate)
}

func begin[E Element](z *Writer, key, descr string, shape Shape, method uint16) (put func(...E)) {
	if z.flush(); z.err == nil {
		zipEpoch := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
		var member io.Writer
		member, z.err = z.zip.CreateHeader(&zip.FileHeader{Name: key + ".npy", Method: method, Modified: zipEpoch})
		z.out.Reset(member)
	}
	z.write(encodeHeader(descr, shape))
	return func(elements ...E) { z.write(view[byte](elements)) }
}

func (z *Writer) write(data []byte) {
	if z.err == nil {
		_, z.err = z.out.Write(data)
	}
}

func (z *Writer) flush() {
	if z.err == nil {
		z.err = z.out.Flush()
	}
}

// Texts writes an array of strings, deflated since NumPy pads each to the longest.
func (z *Writer) Texts(key string, text func(i int) string, shape ...int) {
	count, width := int(Shape(shape).elements()), 1
	for i := range count {
		width = max(width, utf8.RuneCountInString(text(i)))
	}
	put, padded := begin[rune](z, key, fmt.Sprint("<U", width), shape, zip.Deflate), make([]rune, width)
	for i := range count {
		clear(padded[copy(padded, []rune(text(i))):])
		put(padded...)
	}
}

// CSR writes the parts of a sparse matrix, under keys that begin with prefix. A row without
// values is all ones.
func (z *Writer) CSR(prefix string, rows, columns int, row func(int32) (indices []int32, values []float32)) {
	starts, longest := make([]int64, rows+1), 0
	for r := range int32(rows) {
		indices, _ := row(r)
		starts[r+1], longest = starts[r]+int64(len(indices)), max(longest, len(indices))
	}
	entries := int(starts[rows])
	Begin[int64](z, prefix+"shape", 2)(int64(rows), int64(columns))
	z.offsets(prefix+"indptr", starts)
	putIndices := Begin[int32](z, prefix+"indices", entries)
	for r := range int32(rows) {
		indices, _ := row(r)
		putIndices(indices...)
	}
	putValues, filler := Begin[float32](z, prefix+"data", entries), ones(longest)
	for r := range int32(rows) {
		indices, values := row(r)
		if values == nil {
			values = filler[:len(indices)]
		}
		putValues(values...)
	}
}

// offsets writes int32 where that fits. SciPy would otherwise widen the indices to match.
func (z *Writer) offsets(key string, starts []int64) {
	if starts[len(starts)-1] > math.MaxInt32 {
		Begin[int64](z, key, len(starts))(starts...)
		return
	}
	narrowed := make([]int32, len(starts))
	for i, start := range starts {
		narrowed[i] = int32(start)
	}
	Begin[int32](z, key, len(starts))(narrowed...)
}
