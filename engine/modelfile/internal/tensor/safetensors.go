package tensor

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

// A file of safetensors is the length of its header, the header in JSON, and the tensors end to end.
const (
	lengthBytes = 8
	metadataKey = "__metadata__"
)

// A headerEntry describes one tensor.
type headerEntry struct {
	Type  elementType `json:"dtype"`
	Shape []int       `json:"shape"`
	Span  [2]int      `json:"data_offsets"`
}

func decodeSafetensors(data []byte, budget *unpack.Budget) (*File, error) {
	length, rest := binary.LittleEndian.Uint64(data), data[lengthBytes:]
	if length > uint64(len(rest)) {
		return nil, fmt.Errorf("%w: its header claims %d bytes", errTruncated, length)
	}
	entries, metadata, err := parseHeader(rest[:length])
	if err != nil {
		return nil, fmt.Errorf("the header cannot be read: %w", err)
	}
	byPlace := func(a, b string) int {
		first, second := entries[a].Span, entries[b].Span
		return cmp.Or(slices.Compare(first[:], second[:]), cmp.Compare(a, b))
	}
	file, body, end := &File{Metadata: metadata}, rest[length:], 0
	for _, key := range slices.SortedFunc(maps.Keys(entries), byPlace) {
		e := entries[key]
		t := Tensor{Key: key, Shape: e.Shape, element: e.Type, budget: budget}
		t.storage = func() ([]byte, error) { return body[e.Span[0]:e.Span[1]], nil }
		var count int
		t.strides, count = rowMajor(e.Shape)
		float, isFloat := floats[e.Type]
		switch {
		case e.Span[0] != end || e.Span[1] < end:
			return nil, t.Errorf("its bytes %d do not follow those of the tensor before", e.Span)
		case e.Span[1] > len(body):
			return nil, t.Errorf("%w", errTruncated)
		case isFloat && count*float.size != e.Span[1]-end:
			return nil, t.Errorf("its shape does not fit its %d bytes", e.Span[1]-end)
		}
		if err := t.checkLayout(); err != nil {
			return nil, err
		}
		file.Tensors, end = append(file.Tensors, t), e.Span[1]
	}
	if end != len(body) {
		return nil, fmt.Errorf("the last %d bytes belong to no tensor", len(body)-end)
	}
	return file, nil
}

func parseHeader(text []byte) (entries map[string]headerEntry, metadata map[string]string, err error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, nil, err
	}
	if len(fields) > maxTensors {
		return nil, nil, errTooMany
	}
	entries = map[string]headerEntry{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		var e headerEntry
		switch {
		case len(key) > maxKeyBytes:
			err = errors.New("the key is too long")
		case key == metadataKey:
			err = json.Unmarshal(fields[key], &metadata)
		default:
			err = json.Unmarshal(fields[key], &e)
			entries[key] = e
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%.80q: %.200w", key, err)
		}
	}
	return entries, metadata, nil
}

// rowMajor returns the strides and the entries of a tensor without gaps. They are nonsense for a
// shape that fails checkLayout.
func rowMajor(shape []int) (strides []int, count int) {
	strides, count = make([]int, len(shape)), 1
	for i, side := range slices.Backward(shape) {
		strides[i], count = count, count*side
	}
	return strides, count
}

// A Writer makes a file of safetensors. The same calls give the same bytes. Its zero value is ready.
type Writer struct {
	keys    []string
	entries []headerEntry
	body    []byte
}

// Floats adds a tensor of F32. To keep them aligned, add them before any bytes.
func (w *Writer) Floats(key string, values []float32, shape ...int) {
	data := make([]byte, 0, 4*len(values))
	for _, x := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
	}
	w.add(key, f32, shape, data)
}

// Bytes adds a vector of U8.
func (w *Writer) Bytes(key string, data []byte) { w.add(key, u8, []int{len(data)}, data) }

func (w *Writer) add(key string, element elementType, shape []int, data []byte) {
	w.keys = append(w.keys, key)
	w.entries = append(w.entries, headerEntry{element, shape, [2]int{len(w.body), len(w.body) + len(data)}})
	w.body = append(w.body, data...)
}

// Finish returns the file.
func (w *Writer) Finish(metadata map[string]string) []byte {
	fields := map[string]any{metadataKey: metadata}
	for i, key := range w.keys {
		fields[key] = w.entries[i]
	}
	header, _ := json.Marshal(fields) // which sorts the keys, and cannot fail on strings and integers
	for len(header)%lengthBytes != 0 {
		header = append(header, ' ')
	}
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, w.body)
}
