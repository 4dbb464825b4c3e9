package dataset_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// sparseFeatures is [1 0] [0 0] [0 1].
var sparseFeatures = arrays{"attr_shape": ints(3, 2), "attr_indptr": ints(0, 1, 1, 2), "attr_indices": ints(0, 1), "attr_data": ints(1, 1)}

func readArrays(t *testing.T, changes ...arrays) (*graph.Graph, dataset.Report) {
	t.Helper()
	return read(t, save(t, pathGraph(changes...).zip(zip.Store)), dataset.Options{})
}

func TestFilesFromNumPy(t *testing.T) {
	for path, want := range map[string]struct{ labels, split string }{
		"testdata/sparse.npz": {"[2 10] 1 0 -1 0", "[1 1 0 3]"},
		"testdata/dense.npz":  {"[ant zèbre] 1 0 -1 0", "[0 0 0 3]"},
	} {
		t.Run(path, func(t *testing.T) {
			g, report := read(t, path, dataset.Options{})
			equal(t, "neighbours", neighbors(g), "[1] [0 2] [1] []")
			equal(t, "cleaning", report.Cleaning, graph.Cleaning{OneWayEdges: 1, SelfLoops: 1, WeightedEdges: 1})
			equal(t, "features", features(g), "[1 0 0] [0 0.5 -2] [0 0 0] [0 0 3]")
			equal(t, "labels", labels(g), want.labels)
			equal(t, "split", roles(g), want.split)
		})
	}
}

func TestEdgeCleaning(t *testing.T) {
	for name, c := range map[string]struct {
		weights   []byte // of the arcs 0→2, 0→1, 0→2
		neighbors string
		cleaned   graph.Cleaning
	}{
		"repeat":        {ints(1, 1, 1), "[1 2] [0] [0]", graph.Cleaning{OneWayEdges: 2, RepeatedEdges: 1}},
		"explicit zero": {ints(1, 0, 0), "[2] [] [0]", graph.Cleaning{OneWayEdges: 1, ZeroWeightEdges: 2}},
		"all zero":      {ints(0, 0, 0), "[] [] []", graph.Cleaning{ZeroWeightEdges: 3}},
		"odd weights":   {floats(-3, 1e-200, 0), "[1 2] [0] [0]", graph.Cleaning{OneWayEdges: 2, WeightedEdges: 2, ZeroWeightEdges: 1}},
		"sum of zero":   {ints(1, 1, -1), "[1] [0] []", graph.Cleaning{OneWayEdges: 1, RepeatedEdges: 1, WeightedEdges: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			g, report := readArrays(t, arrays{"adj_indptr": ints(0, 3, 3, 3), "adj_indices": ints(2, 1, 2), "adj_data": c.weights})
			equal(t, "neighbours", neighbors(g), c.neighbors)
			equal(t, "cleaning", report.Cleaning, c.cleaned)
		})
	}
}

func TestFeatures(t *testing.T) {
	for name, c := range map[string]struct {
		arrays arrays
		want   string
		binary bool
	}{
		"sparse":        {nil, "[1 0] [0 0] [0 1]", true},
		"explicit zero": {arrays{"attr_data": ints(0, 1)}, "[0 0] [0 0] [0 1]", true},
		"unsorted":      {arrays{"attr_indptr": ints(0, 2, 2, 2), "attr_indices": ints(1, 0), "attr_data": ints(5, 7)}, "[7 5] [0 0] [0 0]", false},
		"repeats sum":   {arrays{"attr_indptr": ints(0, 0, 2, 2), "attr_indices": ints(1, 1)}, "[0 0] [0 2] [0 0]", false},
		"no columns":    {arrays{"attr_shape": ints(3, 0), "attr_indptr": ints(0, 0, 0, 0), "attr_indices": ints(), "attr_data": ints()}, "[] [] []", false},
	} {
		t.Run(name, func(t *testing.T) {
			g, _ := readArrays(t, sparseFeatures, c.arrays)
			equal(t, "features", features(g), c.want)
			equal(t, "binary", g.Features().Binary(), c.binary)
		})
	}
	t.Run("dense bools", func(t *testing.T) {
		g, _ := readArrays(t, arrays{"attr_matrix": npy("|b1", "(3, 1)", true, false, true)})
		equal(t, "features", features(g), "[1] [0] [1]")
		equal(t, "binary", g.Features().Binary(), true)
	})
}

func TestFirstWeightInALaterChunk(t *testing.T) {
	const columns = 50_000
	indices, values := make([]int64, columns), slices.Repeat([]float32{1}, columns)
	for i := range indices {
		indices[i] = int64(i)
	}
	values[columns-2] = 7
	g, _ := readArrays(t, arrays{
		"attr_shape": ints(3, columns), "attr_indptr": ints(0, 0, 0, columns),
		"attr_indices": ints(indices...), "attr_data": vector("<f4", values...),
	})
	equal(t, "values kept", slices.Equal(g.Features().Values, values), true)
}

func TestLabels(t *testing.T) {
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"absent":          {nil, "[] -1 -1 -1"},
		"none":            {ints(-1, -1, -1), "[] -1 -1 -1"},
		"plus and minus":  {ints(-1, 1, -1), "[-1 1] 0 1 0"},
		"NaN":             {floats(3, math.NaN(), 1), "[1 3] 1 -1 0"},
		"gaps":            {ints(10, 9, 0), "[0 9 10] 2 1 0"},
		"floats":          {floats(2, -1, 1e7), "[2 10000000] 0 -1 1"},
		"bools":           {vector("|b1", true, false, true), "[0 1] 1 0 1"},
		"bytes":           {npy("|S2", "(3,)", []byte("b\x00ab\x00\x00")...), "[ab b] 1 0 -1"},
		"unicode":         {npy("<U1", "(3,)", 'é', 'a', 'é'), "[a é] 1 0 1"},
		"column":          {npy[int8]("|i1", "(3, 1)", 1, 0, 1), "[0 1] 1 0 1"},
		"row":             {npy[int8]("|i1", "(1, 3)", 1, 0, 1), "[0 1] 1 0 1"},
		"one-hot":         {npy[int8]("|i1", "(3, 3)", 0, 0, 1, 0, 0, 0, 1, 0, 0), "[0 1 2] 2 -1 0"},
		"one-hot Fortran": {inFortranOrder(npy[int8]("|i1", "(3, 2)", 0, 1, 1, 1, 0, 0)), "[0 1] 1 0 0"},
	} {
		t.Run(name, func(t *testing.T) {
			g, _ := readArrays(t, arrays{"labels": c.file})
			equal(t, "labels", labels(g), c.want)
		})
	}
}

func TestBadArrays(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	dense := func(file []byte) arrays {
		return arrays{"attr_matrix": file, "attr_data": nil, "attr_indices": nil, "attr_indptr": nil, "attr_shape": nil}
	}
	for words, change := range map[string]arrays{
		"no key adj_indptr; the file has":                     {"adj_indptr": nil},
		"no key attr_shape; the file has":                     {"attr_shape": nil},
		"adj_shape: the adjacency matrix is 3 by 4":           {"adj_shape": ints(3, 4)},
		"adj_shape: the adjacency matrix is 0 by 0":           {"adj_shape": ints(0, 0)},
		"adj_shape: the array has shape (3,)":                 {"adj_shape": ints(3, 3, 3)},
		"adj_shape: element 0 is 1099511627776":               {"adj_shape": ints(1<<40, 1<<40)},
		"adj_shape: the file claims 2000000000 nodes":         {"adj_shape": ints(2e9, 2e9)},
		"adj_indptr: the offsets must begin at 0 and never":   {"adj_indptr": ints(0, 3, 1, 4)},
		"adj_indptr: the offsets must begin at 0":             {"adj_indptr": ints(1, 1, 3, 4)},
		"shape (1125899906842624,) to match adj_indptr":       {"adj_indptr": ints(0, 1, 3, 1<<50)},
		"adj_indices: element 2 is 3; it must be a whole":     {"adj_indices": ints(1, 0, 3, 1)},
		"adj_indices: element 0 is -1":                        {"adj_indices": ints(-1, 0, 2, 1)},
		"adj_indices: element 0 is 4294967297":                {"adj_indices": ints(1<<32+1, 0, 2, 1)},
		"adj_indices: element 1 is 0.5":                       {"adj_indices": floats(1, 0.5, 2, 1)},
		"adj_indices: the array has shape (2, 2)":             {"adj_indices": npy[int8]("|i1", "(2, 2)", 1, 0, 2, 1)},
		"adj_data: the array has shape (3,); it must have sh": {"adj_data": ints(1, 1, 1)},
		"adj_data: element 3 is NaN":                          {"adj_data": floats(1, 1, 1, nan)},
		"adj_data: the array holds text":                      {"adj_data": vector("<U1", '1', '1', '1', '1')},
		"adj_data: the header claims shape (4000000000,)":     {"adj_data": npy[int8]("|i1", "(4000000000,)", 1)},
		"adj_data: not an array":                              {"adj_data": []byte("1,1,1,1\n")},
		"attr_shape: the array has 4 rows":                    {"attr_shape": ints(4, 2)},
		"attr_indices: element 1 is 2":                        {"attr_indices": ints(0, 2)},
		"attr_data: element 0 is -Inf":                        {"attr_data": floats(-inf, 1)},
		"attr_data: element 1 is 1e+300; it must fit":         {"attr_data": floats(1, 1e300)},
		"attr_matrix: the array has shape (3, 1, 1)":          dense(npy[int8]("|i1", "(3, 1, 1)", 1, 2, 3)),
		"attr_matrix: the array has 2 rows":                   dense(npy("<f8", "(2, 1)", 1.0, 2.0)),
		"attr_matrix: row 2, column 0 is NaN":                 dense(npy("<f8", "(3, 1)", 1, 2, nan)),
		"labels: the array has 2 rows, but the graph has 3":   {"labels": ints(0, 1)},
		"labels: element 1 is 0.5":                            {"labels": floats(0, 0.5, 1)},
		"labels: element 1 is +Inf":                           {"labels": floats(0, inf, 1)},
		"labels: element 2 is 1.15":                           {"labels": ints(0, 1, 1<<60)},
		`labels: element 0 is "\xff"`:                         {"labels": vector[byte]("|S1", 0xff, 'a', 'b')},
		"labels: row 0, column 1 is 1; a row of one-hot":      {"labels": npy[int8]("|i1", "(3, 2)", 1, 1, 0, 1, 1, 0)},
		"labels: row 1, column 0 is 2":                        {"labels": npy[int8]("|i1", "(3, 2)", 1, 0, 2, 0, 1, 0)},
		"labels: there are more than 4096 classes":            {"labels": npy("|i1", "(3, 5000)", make([]int8, 15000)...)},
		"labels: element 2 is 2; class_names names only":      {"labels": ints(0, 1, 2), "class_names": texts("a", "b")},
		"a column for each of the 1 class_names":              {"labels": matrix("(3, 2)", 1, 0, 0, 1, 1, 0), "class_names": texts("a")},
		"attr_names: the array has shape (1,)":                {"attr_names": texts("a")},
		"attribute_age: the array has 2 rows":                 {"attribute_age": ints(1, 2)},
		`node id "a" is listed twice`:                         {"node_ids": texts("a", "b", "a")},
		"val_mask: element 1 is 2; a mask must be":            {"val_mask": ints(0, 2, 0)},
		"idx_train: 3 is not a position among 3 nodes":        {"idx_train": ints(3)},
		"idx_test: position 1 is listed twice":                {"idx_train": ints(1), "idx_test": ints(1)},
		"idx_val: the array has shape (1,); it must have an":  {"idx_val": vector("|b1", true)},
	} {
		t.Run(words, func(t *testing.T) {
			refuseCheaply(t, pathGraph(sparseFeatures, change).zip(zip.Deflate), words)
		})
	}
}

func refuseCheaply(t *testing.T, file []byte, words string) {
	t.Helper()
	path := save(t, file)
	var err error
	if size := allocated(func() { _, _, err = dataset.ReadGraph(path, dataset.Options{}) }); size > 8<<20 {
		t.Errorf("allocated %d bytes for a file of %d", size, len(file))
	}
	wantInvalid(t, err, path, words)
}

func TestTooManyClasses(t *testing.T) {
	const nodes = spec.MaxClasses + 1
	distinct := make([]int64, nodes)
	for v := range distinct {
		distinct[v] = int64(v)
	}
	refuseCheaply(t, arrays{
		"adj_shape": ints(nodes, nodes), "adj_indptr": ints(make([]int64, nodes+1)...),
		"adj_indices": ints(), "adj_data": ints(), "labels": ints(distinct...),
	}.zip(zip.Store), "labels: there are more than 4096 classes")
}

func TestArchiveThatClaimsTooMuch(t *testing.T) {
	const columns = 100_000_000
	header := npy[uint8]("|u1", fmt.Sprintf("(3, %d)", columns))
	// One block of DEFLATE that holds the header as it is.
	block := append([]byte{0, byte(len(header)), 0, ^byte(len(header)), 0xff}, header...)
	for words, c := range map[string]struct {
		method uint16
		stored []byte
	}{
		"attr_matrix: the archive claims 3000000": {zip.Store, header},
		"attr_matrix: the archive claims 300000":  {zip.Deflate, block},
	} {
		var file bytes.Buffer
		z := zip.NewWriter(&file)
		for key, array := range pathGraph() {
			must(must(z.Create(key + ".npy")).Write(array))
		}
		must(must(z.CreateRaw(&zip.FileHeader{
			Name: "attr_matrix.npy", Method: c.method,
			CompressedSize64: uint64(len(c.stored)), UncompressedSize64: uint64(len(header) + 3*columns),
		})).Write(c.stored))
		must(0, z.Close())
		refuseCheaply(t, file.Bytes(), words)
	}
}
