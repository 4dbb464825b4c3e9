package dataset_test

import (
	"archive/zip"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
)

// isolatedFirst is a lone node and the edge 1 - 2.
var isolatedFirst = arrays{"adj_indptr": ints(0, 0, 1, 2), "adj_indices": ints(2, 1), "adj_data": ints(1, 1), "labels": ints(0, 1, 0)}

const firstTwo = `{"idx_train": [1], "idx_val": [], "idx_test": [0]}`

func TestSplitFile(t *testing.T) {
	for name, c := range map[string]struct {
		graph   arrays
		largest bool
		text    string
		want    string
	}{
		"replaces the graph's own": {pathGraph(arrays{"idx_train": ints(2)}), false, firstTwo, "[3 1 0]"},
		"BOM, floats, other keys":  {pathGraph(), false, "\ufeff" + `{"seed": "x", "idx_train": [2.0], "idx_val": [0], "idx_test": [1]}`, "[2 3 1]"},
		"counts in the component":  {pathGraph(isolatedFirst), true, firstTwo, "[3 1]"},
		"all the labelled nodes":   {pathGraph(isolatedFirst, arrays{"labels": ints(0, 1, -1)}), false, firstTwo, "[3 1 0]"},
		"component is first rows":  {pathGraph(isolatedFirst, arrays{"adj_indptr": ints(0, 1, 2, 2), "adj_indices": ints(1, 0)}), false, firstTwo, "[3 1 0]"},
	} {
		t.Run(name, func(t *testing.T) {
			g, _ := read(t, save(t, c.graph.zip(zip.Store)), dataset.Options{LargestComponent: c.largest, SplitFile: save(t, []byte(c.text))})
			equal(t, "split", roles(g), c.want)
		})
	}
}

func TestBadSplitFile(t *testing.T) {
	path := save(t, pathGraph(isolatedFirst).zip(zip.Store))
	for text, words := range map[string]string{
		``:                     "empty",
		`{"idx_train": [0,`:    "byte 17: unexpected end",
		`[0, 1]`:               "a split is a JSON object",
		`{"idx_train": [0]}`:   "no key idx_val",
		`{"idx_train": ["0"]}`: "idx_train: not a list of numbers",
		`{"idx_train":[null]}`: "idx_train: not a list of numbers",
		`{"idx_train": [3]}`:   "idx_train: 3 is not a position among 3 nodes",
		`{"idx_train": [-1]}`:  "idx_train: -1 is not a position",
		`{"idx_train": [0.5]}`: "idx_train: 0.5 is not a position",

		`{"idx_train": [2], "idx_val": [2]}`:               "idx_val: position 2 is listed twice, the first time for training",
		`{"idx_train": [], "idx_val": [], "idx_test": []}`: "lists no node",
		firstTwo: "for the largest component (2 nodes), not the whole graph (3)",
	} {
		split := save(t, []byte(text))
		_, _, err := dataset.ReadGraph(path, dataset.Options{SplitFile: split})
		wantInvalid(t, err, split, words)
	}
}
