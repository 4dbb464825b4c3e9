package dataset_test

import (
	"archive/zip"
	"cmp"
	"fmt"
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

// twoSplits has the roles [1 2 3] and [2 1 3] in each form that several splits take.
var twoSplits = map[string]arrays{
	"a row for each": {
		"train_masks": matrix("(2, 3)", 1, 0, 0, 0, 1, 0), "val_masks": matrix("(2, 3)", 0, 1, 0, 1, 0, 0), "test_masks": matrix("(2, 3)", 0, 0, 1, 0, 0, 1),
	},
	"a column for each, and one test mask": {
		"train_mask": matrix("(3, 2)", 1, 0, 0, 1, 0, 0), "val_mask": inFortranOrder(matrix("(3, 2)", 0, 1, 0, 1, 0, 0)), "test_mask": vector[uint8]("|u1", 0, 0, 1),
	},
}

func TestSeveralSplits(t *testing.T) {
	for name, splits := range twoSplits {
		t.Run(name, func(t *testing.T) {
			own, separate := save(t, pathGraph(splits).zip(zip.Store)), save(t, splits.zip(zip.Store))
			for _, file := range []string{"", separate} {
				for index, want := range []string{"[1 2 3]", "[2 1 3]"} {
					g, report := read(t, own, dataset.Options{SplitFile: file, SplitIndex: index})
					equal(t, "split", roles(g), want)
					equal(t, "remarks", fmt.Sprint(report.Remarks), fmt.Sprintf("[Took split %d of the file's 2, counted from 0; --split-index chooses another.]", index))
				}
				_, _, err := dataset.ReadGraph(own, dataset.Options{SplitFile: file, SplitIndex: 2})
				wantInvalid(t, err, cmp.Or(file, own), "--split-index is 2, but the file has 2 splits")
			}
		})
	}
}

func TestBadSplitArchive(t *testing.T) {
	path := save(t, pathGraph().zip(zip.Store))
	for words, file := range map[string]arrays{
		`no split: it needs nodes in train_mask`:      {"train": ints(0)},
		"an element for each of 3 nodes":              {"train_mask": ints(0, 1)},
		"test_mask: position 1 is listed twice":       {"train_mask": ints(0, 1, 0), "test_mask": ints(0, 1, 1)},
		"idx_val: the array has 3 splits, but the on": {"idx_train": matrix("(2, 2)", 0, 1, 0, 1), "idx_val": matrix("(3, 2)", 0, 1, 0, 1, 0, 1)},
	} {
		split := save(t, file.zip(zip.Store))
		_, _, err := dataset.ReadGraph(path, dataset.Options{SplitFile: split})
		wantInvalid(t, err, split, words)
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
