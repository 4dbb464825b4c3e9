package dataset_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func TestPublicGraphs(t *testing.T) {
	for name, want := range map[string]struct {
		whole, largest string // nodes, edges, features, classes
		cleaned        graph.Cleaning
		binary         bool
		train          int
	}{
		"cora":     {"{2708 5278 1433 7}", "{2485 5069 1433 7}", graph.Cleaning{OneWayEdges: 5127}, true, 247},
		"citeseer": {"{3312 4536 3703 6}", "{2110 3668 3703 6}", graph.Cleaning{OneWayEdges: 4481, SelfLoops: 124}, true, 210},
		"polblogs": {"{1490 16715 0 2}", "{1222 16714 0 2}", graph.Cleaning{OneWayEdges: 14408, SelfLoops: 3, WeightedEdges: 65}, false, 121},
		"cora_ml":  {"{2995 8158 2879 7}", "{2810 7981 2879 7}", graph.Cleaning{OneWayEdges: 7900}, false, 280},
	} {
		t.Run(name, func(t *testing.T) {
			path := sharedtest.Path(t, "data/graphs/"+name+".npz")
			split := sharedtest.Path(t, "data/splits/"+name+"_prognn_splits.json")

			whole, report := read(t, path, dataset.Options{})
			equal(t, "whole graph", fmt.Sprint(whole.Info()), want.whole)
			equal(t, "cleaning", report.Cleaning, want.cleaned)
			equal(t, "binary", whole.Features().Binary(), want.binary)

			largest, report := read(t, path, dataset.Options{LargestComponent: true, SplitFile: split})
			equal(t, "largest component", fmt.Sprint(largest.Info()), want.largest)
			equal(t, "dropped nodes", report.DroppedNodes, whole.Nodes()-largest.Nodes())
			equal(t, "training nodes", len(largest.Split(0).Nodes(graph.Train)), want.train)

			_, _, err := dataset.ReadGraph(path, dataset.Options{SplitFile: split})
			wantInvalid(t, err, split, "add --largest-component")
		})
	}
}

func TestPublicGraphsInOtherLayouts(t *testing.T) {
	for name, want := range map[string]string{ // nodes, edges, features, classes
		"graphs/acm.npz":                      "{3025 13128 1870 3}",
		"graphs/amazon_photo.npz":             "{7650 119081 745 8}",
		"graphs/coauthor_phy.npz":             "{34493 247962 8415 5}",
		"graphs/tolokers.npz":                 "{11758 519000 10 2}",
		"formats/citeseer_dotted_keys.npz":    "{3312 4536 3703 6}",
		"poisoned/cora_meta_adj_0.1.npz":      "{2485 5567 0 0}",
		"poisoned/cora_meta_adj_0.25.npz":     "{2485 6246 0 0}",
		"poisoned/citeseer_meta_adj_0.1.npz":  "{2110 4032 0 0}",
		"poisoned/citeseer_meta_adj_0.25.npz": "{2110 4549 0 0}",
	} {
		t.Run(name, func(t *testing.T) {
			g, report := read(t, sharedtest.Path(t, "data/"+name), dataset.Options{})
			equal(t, "counts", fmt.Sprint(g.Info()), want)
			equal(t, "unread keys", strings.Contains(fmt.Sprint(report.Remarks), "Did not read"), false)
		})
	}
}

func TestOptionsApplyToEveryFormat(t *testing.T) {
	whole, _ := read(t, "testdata/sparse.npz", dataset.Options{})
	for _, path := range []string{"testdata/sparse.npz", save(t, nativeBytes(whole))} {
		g, report := read(t, path, dataset.Options{LargestComponent: true, Binarize: true})
		equal(t, "features", features(g), "[1 0 0] [0 1 1] [0 0 0]")
		equal(t, "dropped nodes", report.DroppedNodes, 1)
	}
}

func TestUnreadableFiles(t *testing.T) {
	for path, words := range map[string]string{
		filepath.Join(t.TempDir(), "absent"): "no such file",
		t.TempDir():                          "folder",
		os.DevNull:                           "not a regular file",
		save(t, nil):                         "empty",
		"testdata/weights.npy":               "not a table or a graph",
	} {
		_, _, err := dataset.ReadGraph(path, dataset.Options{})
		wantInvalid(t, err, path, words)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	file := pathGraph().zip(zip.Deflate)
	g, _ := read(t, save(t, file), dataset.Options{})
	for _, data := range [][]byte{file, nativeBytes(g)} {
		path := save(t, data)
		for size := len(data) - 1; size >= len(graph.Magic); size-- {
			must(0, os.Truncate(path, int64(size)))
			_, _, err := dataset.ReadGraph(path, dataset.Options{})
			wantInvalid(t, err, path, "truncated")
		}
	}
}

func TestChangedByteIsNoticed(t *testing.T) {
	file := pathGraph(arrays{"labels": vector[uint8]("|u1", 'a', 'b', 'c')}).zip(zip.Store)
	path := save(t, bytes.Replace(file, []byte("abc"), []byte("abd"), 1))
	_, _, err := dataset.ReadGraph(path, dataset.Options{})
	wantInvalid(t, err, path, "labels: the data is damaged")
}

func TestReport(t *testing.T) {
	equal(t, "notes of a clean file", len(new(dataset.Report).Notes()), 0)
	report := dataset.Report{Cleaning: graph.Cleaning{OneWayEdges: 2, RepeatedEdges: 1, SelfLoops: 3, WeightedEdges: 4}, DroppedNodes: 1}
	equal(t, "notes", strings.Join(report.Notes(), " "), "Made 2 one-way edges undirected. Dropped 1 repeated edge. "+
		"Dropped 3 self loops. Set 4 edge weights to 1. Dropped 1 node outside the largest component.")
	equal(t, "JSON", string(must(json.Marshal(report))),
		`{"one_way_edges":2,"repeated_edges":1,"self_loops":3,"weighted_edges":4,"zero_weight_edges":0,"dropped_nodes":1}`)
}
