package dataset_test

import (
	"archive/zip"
	"maps"
	"os"
	"slices"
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
	equal(t, "graph after a round trip", must(graph.Decode(nativeBytes(g))).Info(), g.Info())
}

func FuzzReadGraph(f *testing.F) {
	f.Add(pathGraph().zip(zip.Store))
	f.Add(must(os.ReadFile("testdata/dense.npz")))
	path := save(f, nil)
	f.Fuzz(func(t *testing.T, file []byte) { checkRefusedOrSound(t, path, file) })
}

// FuzzArray changes one array of a sound archive, so that no checksum shields the readers.
func FuzzArray(f *testing.F) {
	sound := pathGraph(sparseFeatures, arrays{
		"attr_matrix": inFortranOrder(npy[float32](">f4", "(3, 2)", 1, 2, 3, 4, 5, 6)),
		"labels":      vector("<U1", 'a', 'b', 'a'),
		"idx_train":   ints(0, 2),
	})
	keys := slices.Sorted(maps.Keys(sound))
	for i, key := range keys {
		f.Add(uint8(i), sound[key])
	}
	f.Add(uint8(slices.Index(keys, "labels")), npy[int8]("|i1", "(3, 2)", 0, 1, 1, 0, 0, 0))
	path := save(f, nil)
	f.Fuzz(func(t *testing.T, which uint8, array []byte) {
		key, base := keys[int(which)%len(keys)], sound
		if key == "attr_matrix" {
			base = nil // sparse features would take precedence
		}
		checkRefusedOrSound(t, path, pathGraph(base, arrays{key: array}).zip(zip.Store))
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
