package modelfile_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"testing"
)

// A view is a tensor of a forged file, in its only storage. Nothing need be true of it.
type view struct {
	key            string
	offset         int
	shape, strides []int
}

func dense(key string, shape ...int) view {
	v := view{key: key, shape: shape, strides: make([]int, len(shape))}
	for i, stride := len(shape)-1, 1; i >= 0; i-- {
		v.strides[i], stride = stride, stride*shape[i]
	}
	return v
}

var smallGCN = []view{dense("conv1.lin.weight", 2, 3), dense("conv1.bias", 2), dense("conv2.lin.weight", 1, 2), dense("conv2.bias", 1)}

func pickledText(s string) string {
	return "X" + string(binary.LittleEndian.AppendUint32(nil, uint32(len(s)))) + s
}

func pickledInts(values []int) string {
	text := []byte("(")
	for _, n := range values {
		text = fmt.Appendf(text, "I%d\n", n)
	}
	return string(text) + "t"
}

func pickledViews(views []view) []byte {
	storage := "(" + pickledText("storage") + "ctorch\nFloatStorage\n" + pickledText("0") + "tQ"
	data := []byte("\x80\x02}")
	for _, v := range views {
		data = fmt.Appendf(data, "%sctorch._utils\n_rebuild_tensor_v2\n(%sI%d\n%s%stRs",
			pickledText(v.key), storage, v.offset, pickledInts(v.shape), pickledInts(v.strides))
	}
	return append(data, '.')
}

// legacyFile forges a file in PyTorch's legacy format, whose storage has so many zeros.
func legacyFile(entries int, views ...view) []byte {
	data := fmt.Appendf(nil, "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.\x80\x02M\xe9\x03.\x80\x02}.%s\x80\x02]%sa.", pickledViews(views), pickledText("0"))
	return append(binary.LittleEndian.AppendUint64(data, uint64(entries)), make([]byte, 4*entries)...)
}

// zipFile forges a compressed file in PyTorch's zip format, whose storage has so many zeros.
func zipFile(tb testing.TB, entries int, pickled []byte) []byte {
	tb.Helper()
	var file bytes.Buffer
	z := zip.NewWriter(&file)
	for name, content := range map[string][]byte{"m/data.pkl": pickled, "m/data/0": make([]byte, 4*entries)} {
		w, err := z.Create(name)
		if err == nil {
			_, err = w.Write(content)
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	if err := z.Close(); err != nil {
		tb.Fatal(err)
	}
	return file.Bytes()
}

// safetensorsFile forges a file whose header is followed by so many bytes.
func safetensorsFile(header string, size int) []byte {
	return append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), make([]byte, size)...)
}
