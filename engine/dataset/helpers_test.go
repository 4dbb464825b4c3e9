package dataset_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// must unwraps a result whose error would be a fault of the test.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rawNPY returns a .npy file whose header says whatever the caller likes.
func rawNPY(dictionary string, data []byte) []byte {
	file := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(dictionary)+1))
	return slices.Concat(file, []byte(dictionary+"\n"), data)
}

func npy[T any](descr, shape string, elements ...T) []byte {
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	dictionary := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }", descr, shape)
	return rawNPY(dictionary, must(binary.Append(nil, order, elements)))
}

func inFortranOrder(file []byte) []byte {
	return bytes.Replace(file, []byte("False"), []byte("True "), 1)
}

func vector[T any](descr string, elements ...T) []byte {
	return npy(descr, fmt.Sprintf("(%d,)", len(elements)), elements...)
}

func ints(elements ...int64) []byte     { return vector("<i8", elements...) }
func floats(elements ...float64) []byte { return vector("<f8", elements...) }

// arrays holds the .npy files of an archive by key.
type arrays map[string][]byte

// pathGraph is 0 - 1 - 2 with some arrays added, replaced or, if nil, removed.
func pathGraph(changes ...arrays) arrays {
	a := arrays{"adj_shape": ints(3, 3), "adj_indptr": ints(0, 1, 3, 4), "adj_indices": ints(1, 0, 2, 1), "adj_data": ints(1, 1, 1, 1)}
	for _, change := range changes {
		maps.Copy(a, change)
	}
	maps.DeleteFunc(a, func(_ string, file []byte) bool { return file == nil })
	return a
}

func (a arrays) zip(method uint16) []byte {
	var file bytes.Buffer
	z := zip.NewWriter(&file)
	for _, key := range slices.Sorted(maps.Keys(a)) {
		must(must(z.CreateHeader(&zip.FileHeader{Name: key + ".npy", Method: method})).Write(a[key]))
	}
	must(0, z.Close())
	return file.Bytes()
}

func save(tb testing.TB, data []byte) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "input")
	must(0, os.WriteFile(path, data, 0o600))
	return path
}

func read(tb testing.TB, path string, opts dataset.Options) (*graph.Graph, dataset.Report) {
	tb.Helper()
	g, report, err := dataset.ReadGraph(path, opts)
	if err != nil {
		tb.Fatal(err)
	}
	return g, report
}

func exported(write func(io.Writer, *graph.Graph) error, g *graph.Graph) []byte {
	var file bytes.Buffer
	must(0, write(&file, g))
	return file.Bytes()
}

func npzBytes(g *graph.Graph) []byte { return exported(dataset.WriteNPZ, g) }

func nativeBytes(g *graph.Graph) []byte { return must(io.ReadAll(g.Encode())) }

// column prints one thing about each node.
func column[T any](g *graph.Graph, of func(v int32) T) string {
	var cells []string
	for v := range int32(g.Nodes()) {
		cells = append(cells, fmt.Sprint(of(v)))
	}
	return strings.Join(cells, " ")
}

func neighbors(g *graph.Graph) string { return column(g, g.Neighbors) }

func labels(g *graph.Graph) string { return fmt.Sprint(g.Classes(), " ", column(g, g.Label)) }

func roles(g *graph.Graph) string { return fmt.Sprintf("%d", g.Split(0)) }

func features(g *graph.Graph) string {
	return column(g, func(v int32) []float32 {
		indices, values := g.Features().Row(v)
		if g.Features().Dense() {
			return values
		}
		row := make([]float32, g.Features().Columns)
		for i, index := range indices {
			if row[index] = 1; values != nil {
				row[index] = values[i]
			}
		}
		return row
	})
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

// wantInvalid checks for an ErrInvalid of one line that begins with the file and says the words.
func wantInvalid(t *testing.T, err error, file, words string) {
	t.Helper()
	if !errors.Is(err, spec.ErrInvalid) {
		t.Fatalf("error = %v, want ErrInvalid", err)
	}
	if text := err.Error(); !strings.HasPrefix(text, file+": ") || !strings.Contains(text, words) || strings.Contains(text, "\n") {
		t.Errorf("error = %q, want one line that names %s and says %q", text, file, words)
	}
}

// allocated returns the bytes that run allocates.
func allocated(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
