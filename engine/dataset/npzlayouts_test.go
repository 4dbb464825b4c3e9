package dataset_test

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
)

func TestEveryLayoutGivesTheSameGraph(t *testing.T) {
	for _, file := range must(os.ReadDir("testdata/layouts")) {
		t.Run(file.Name(), func(t *testing.T) {
			g, report := read(t, filepath.Join("testdata/layouts", file.Name()), dataset.Options{})
			equal(t, "neighbours", neighbors(g), "[1] [0 2] [1] []")
			equal(t, "features", features(g), "[1 0 0] [0 0.5 -2] [0 0 0] [0 0 3]")
			equal(t, "labels", labels(g), "[2 10] 1 0 -1 0")
			equal(t, "weighted edges", report.WeightedEdges, 1)
			equal(t, "unread keys", strings.Contains(fmt.Sprint(report.Remarks), "Did not read"), false)
		})
	}
}

func TestBareMatrices(t *testing.T) {
	for _, format := range []string{"csr", "csc", "coo"} {
		g, report := read(t, "testdata/matrices/"+format+".npz", dataset.Options{})
		equal(t, format, neighbors(g), "[1] [0 2] [1] []")
		equal(t, format, report.Cleaning, graph.Cleaning{OneWayEdges: 1, SelfLoops: 1, WeightedEdges: 1})
	}
	for path, words := range map[string]string{
		"testdata/matrices/dia.npz":         `format: the matrix has the format "dia"`,
		"testdata/matrices/pickled_lil.npz": `lil_matrix", which is not among the types that are read as data; save the matrix's tocsr()`,
	} {
		_, _, err := dataset.ReadGraph(path, dataset.Options{})
		wantInvalid(t, err, path, words)
	}
}

func matrix(shape string, elements ...int64) []byte { return npy("<i8", shape, elements...) }

func TestEdgeArrays(t *testing.T) {
	const path = "[1] [0 2] [1]"
	edges := matrix("(2, 2)", 0, 1, 2, 1)
	for name, c := range map[string]struct {
		arrays    arrays
		neighbors string
		oneWay    int
	}{
		"edges are rows":         {arrays{"edges": edges}, path, 0},
		"edge_index has columns": {arrays{"edge_index": edges}, "[2] [] [0]", 1},
		"edges in Fortran order": {arrays{"edges": inFortranOrder(edges)}, "[2] [] [0]", 0},
		"index in Fortran order": {arrays{"edge_index": inFortranOrder(edges)}, path, 2},
		"edges as columns":       {arrays{"edges": matrix("(2, 3)", 0, 1, 1, 1, 0, 2)}, path, 0},
		"index as rows":          {arrays{"edge_index": matrix("(3, 2)", 0, 1, 1, 0, 1, 2)}, path, 1},
		"one edge":               {arrays{"edge_index": matrix("(2, 1)", 0, 1)}, "[1] [0]", 1},
		"a weight of 0":          {arrays{"edges": edges, "edge_weight": floats(0, 3)}, "[] [2] [1]", 0},
		"num_nodes":              {arrays{"edges": edges, "num_nodes": matrix("()", 4)}, path + " []", 0},
		"labels count the nodes": {arrays{"edges": edges, "y": ints(0, 1, 0, 1)}, path + " []", 0},
		"no edges":               {arrays{"edge_index": matrix("(2, 0)"), "x": floats(1, 2)}, "[] []", 0},
	} {
		t.Run(name, func(t *testing.T) {
			g, report := read(t, save(t, c.arrays.zip(zip.Store)), dataset.Options{})
			equal(t, "neighbours", neighbors(g), c.neighbors)
			equal(t, "one-way edges", report.OneWayEdges, c.oneWay)
		})
	}
}

func TestBadLayouts(t *testing.T) {
	edge := matrix("(1, 2)", 0, 1)
	coo := func(shape []byte, row int64) arrays {
		return arrays{"format": npy("|S3", "()", []byte("coo")...), "shape": shape, "row": ints(row), "col": ints(0), "data": ints(1)}
	}
	for words, file := range map[string]arrays{
		`no edges: a graph needs adj_data, adj_indices`:      {"A": edge},
		`edge_index or edges; the file has ["A" "b\n"]`:      {"A": edge, "b\n": edge},
		"edges: the array has shape (1, 3); it must have tw": {"edges": matrix("(1, 3)", 0, 1, 1)},
		"edges: the array holds pickled":                     {"edges": npy[byte]("|O", "(2, 0)", 0x80)},
		"edges: row 0, column 1 is -1":                       {"edges": matrix("(1, 2)", 0, -1)},
		"edges: row 0, column 1 is 1; it must be a whole nu": {"edges": edge, "x": floats(1)},
		"edges: the graph would have 0 nodes":                {"edges": ints()},
		"edges: the file claims 2000000001 nodes":            {"edges": matrix("(1, 2)", 0, 2e9)},
		"num_nodes: the file claims 2000000000 nodes":        {"edges": edge, "num_nodes": ints(2e9)},
		"num_nodes: the array has shape (2,)":                {"edges": edge, "num_nodes": ints(2, 2)},
		"x: the file claims 2000000000 nodes":                {"edges": edge, "x": matrix("(2000000000, 0)")},
		"x: the array has 1 row, but the graph has 2 nodes":  {"edges": edge, "num_nodes": ints(2), "x": floats(1)},
		"edge_weight: the array has shape (2,); it must":     {"edges": edge, "edge_weight": ints(1, 1)},
		"adj: the adjacency matrix is 1 by 2":                {"adj": edge},
		"shape: the file claims 2000000000 nodes":            coo(ints(2e9, 2e9), 0),
		"row: element 0 is 2":                                coo(ints(2, 2), 2),
	} {
		t.Run(words, func(t *testing.T) { refuseCheaply(t, file.zip(zip.Store), words) })
	}
}

// texts returns a vector of byte strings.
func texts(elements ...string) []byte {
	const width = 8
	var data []byte
	for _, text := range elements {
		data = append(data, (text + strings.Repeat("\x00", width))[:width]...)
	}
	return npy(fmt.Sprint("|S", width), fmt.Sprintf("(%d,)", len(elements)), data...)
}

func TestNames(t *testing.T) {
	g, report := readArrays(t, sparseFeatures, arrays{
		"node_ids": ints(7, 1<<60+1, -3), "node_names": texts("a\n", "b\n", ""), "attribute_age": floats(30, 0.5, 2),
		"labels": ints(1, -1, 1), "class_names": texts("z", "b", "unused"), "attr_names": texts("first", "second"),
	})
	equal(t, "ids", column(g, g.ID), "7 1152921504606846977 -3")
	equal(t, "labels", labels(g), "[z b unused] 1 -1 1")
	equal(t, "name of a feature", g.FeatureName(1), "second")
	equal(t, "attributes", fmt.Sprint(g.AttributeNames()), "[age node_names]")
	equal(t, "their values", column(g, func(v int32) string { return g.Attribute(0, v) + g.Attribute(1, v) }), "30a 0.5b 2")
	equal(t, "remarks", len(report.Remarks), 0)
}

func TestArraysBesideAnEdgeList(t *testing.T) {
	edges := save(t, []byte("0,1\n1,2\n"))
	g, _ := read(t, edges, dataset.Options{FeaturesFile: save(t, floats(1.5, 0, 3)), LabelsFile: save(t, texts("b", "", "a"))})
	equal(t, "a vector of features", features(g), "[1.5] [0] [3]")
	equal(t, "labels", labels(g), "[a b] 1 -1 0")
	g, _ = read(t, edges, dataset.Options{FeaturesFile: "testdata/matrices/csc.npz"})
	equal(t, "sparse features", features(g), "[0 1 0 0] [1 0 2.5 0] [0 0 1 0] [0 0 0 0]")

	archive, short := save(t, arrays{"a": ints(1, 2, 3)}.zip(zip.Store)), save(t, ints(0, 1))
	for _, c := range []struct {
		opts        dataset.Options
		file, words string
	}{
		{dataset.Options{FeaturesFile: archive}, archive, "no matrix"},
		{dataset.Options{LabelsFile: archive}, archive, "this is an archive"},
		{dataset.Options{FeaturesFile: "testdata/weights.npy", LabelsFile: short}, short, "the array has 2 rows, but the graph has 3 nodes"},
	} {
		_, _, err := dataset.ReadGraph(edges, c.opts)
		wantInvalid(t, err, c.file, c.words)
	}
}

func TestRemarkOnUnreadArrays(t *testing.T) {
	_, report := readArrays(t, arrays{"feats": matrix("(3, 1)", 1, 2, 3), "seed": matrix("()", 3), "target": ints(0, 1, 0)})
	equal(t, "remarks", fmt.Sprint(report.Remarks), `[Did not read "feats", "target" from the archive.]`)
}

func TestPickleThatWouldRunACommand(t *testing.T) {
	witness := filepath.Join(t.TempDir(), "ran")
	command := "touch " + witness
	file := npy("|O", "()", fmt.Appendf(nil, "\x80\x02cos\nsystem\nU%s%s\x85R.", []byte{byte(len(command))}, command)...)
	refuseCheaply(t, arrays{"adj_matrix": file}.zip(zip.Store), `adj_matrix: the pickle asks for "os.system"`)
	refuseCheaply(t, pathGraph(arrays{"labels": file}).zip(zip.Store), "labels: the array holds pickled Python objects")
	_, err := os.Stat(witness)
	equal(t, "nothing ran", os.IsNotExist(err), true)
}
