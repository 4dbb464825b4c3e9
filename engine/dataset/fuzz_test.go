package dataset_test

import (
	"archive/zip"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
)

// checkRefusedOrSound reads a file, which must be refused in good form or survive a round trip.
func checkRefusedOrSound(t *testing.T, path string, file []byte) {
	t.Helper()
	must(0, os.WriteFile(path, file, 0o600))
	g, _, err := dataset.ReadGraph(path, dataset.Options{})
	if err != nil {
		wantInvalid(t, err, path, "")
		return
	}
	checkSound(t, g)
}

func checkSound(t *testing.T, g *graph.Graph) {
	t.Helper()
	equal(t, "graph after a round trip", must(graph.Decode(nativeBytes(g))).Info(), g.Info())
}

func FuzzReadGraph(f *testing.F) {
	f.Add(pathGraph().zip(zip.Store))
	f.Add(must(os.ReadFile("testdata/dense.npz")))
	f.Add(must(os.ReadFile("testdata/matrices/coo.npz")))
	path := save(f, nil)
	f.Fuzz(func(t *testing.T, file []byte) { checkRefusedOrSound(t, path, file) })
}

func unzip(path string) arrays {
	z := must(zip.OpenReader(path))
	defer z.Close()
	a := arrays{}
	for _, f := range z.File {
		a[strings.TrimSuffix(f.Name, ".npy")] = must(io.ReadAll(must(f.Open())))
	}
	return a
}

// FuzzArray changes one array of a sound archive, so that no checksum shields the readers.
func FuzzArray(f *testing.F) {
	archives := []arrays{
		pathGraph(sparseFeatures, twoSplits["a row for each"], arrays{
			"labels": matrix("(3, 2)", 0, 1, 1, 0, 0, 0), "class_names": texts("a", "b"), "attr_names": texts("c", "d"),
			"node_ids": vector("<U1", 'a', 'b', 'c'), "attribute_age": floats(1, 2, 3),
		}),
		unzip("testdata/dense.npz"), unzip("testdata/matrices/csc.npz"),
	}
	for _, path := range must(filepath.Glob("testdata/layouts/*")) {
		archives = append(archives, unzip(path))
	}
	var changers []func([]byte) arrays
	for _, sound := range archives {
		for _, key := range slices.Sorted(maps.Keys(sound)) {
			f.Add(uint8(len(changers)), sound[key])
			changers = append(changers, func(array []byte) arrays {
				changed := maps.Clone(sound)
				changed[key] = array
				return changed
			})
		}
	}
	path := save(f, nil)
	f.Fuzz(func(t *testing.T, which uint8, array []byte) {
		checkRefusedOrSound(t, path, changers[int(which)%len(changers)](array).zip(zip.Store))
	})
}

func FuzzDecodeWeights(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/weights.npy")))
	f.Add(inFortranOrder(npy[uint16](">f2", "(2, 2)", 1, 2, 3, 4)))
	f.Fuzz(func(t *testing.T, file []byte) {
		w, err := dataset.DecodeWeights(file)
		if err != nil {
			wantInvalid(t, err, "weights", "")
			return
		}
		equal(t, "survives a round trip", mat.Equal(must(dataset.DecodeWeights(dataset.EncodeWeights(w))), w), true)
	})
}

func FuzzSplitFile(f *testing.F) {
	f.Add([]byte(firstTwo))
	f.Add(twoSplits["a row for each"].zip(zip.Store))
	f.Add([]byte(`{"idx_train": [2], "idx_val": [1], "idx_test": [0]}`))
	path, split := save(f, pathGraph(isolatedFirst).zip(zip.Store)), save(f, nil)
	f.Fuzz(func(t *testing.T, text []byte) {
		must(0, os.WriteFile(split, text, 0o600))
		g, _, err := dataset.ReadGraph(path, dataset.Options{SplitFile: split})
		if err != nil {
			wantInvalid(t, err, split, "")
			return
		}
		equal(t, "has a split", g.HasSplit(), true)
	})
}
