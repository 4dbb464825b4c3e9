package dataset_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func TestPublicTextFormats(t *testing.T) {
	for name, want := range map[string]string{ // nodes, edges, features, classes
		"geomgcn_texas":                 "{183 279 1703 5}",
		"gml_polblogs/polblogs.gml":     "{1490 16714 0 2}",
		"graphml_polblogs/polblogs.xml": "{1490 16714 0 2}",
		"linqs_cornell":                 "{195 283 1703 5}",
		"mtx_chesapeake/chesapeake.mtx": "{39 170 0 0}",
		"musae_facebook":                "{22470 170823 4714 4}",
		"planetoid_cora":                "{2708 5278 1433 7}",
		"snap_grqc":                     "{5242 14484 0 0}",
	} {
		g, _ := read(t, sharedtest.Path(t, "data/formats/"+name), dataset.Options{})
		equal(t, name, fmt.Sprint(g.Info()), want)
	}
	german, _ := read(t, sharedtest.Path(t, "data/formats/german"), dataset.Options{NodeColumns: dataset.NodeColumns{Label: "goodcustomer"}})
	equal(t, "German credit", fmt.Sprint(german.Info(), german.Classes(), german.AttributeNames()), "{1000 21742 39 2} [-1 1] [Gender PurposeOfLoan]")

	collection := sharedtest.Path(t, "data/formats/ogb_molbace")
	_, _, err := dataset.ReadGraph(collection, dataset.Options{})
	wantInvalid(t, err, filepath.Join(collection, "raw/num-node-list.csv.gz"), "a collection of 1513 graphs")
}

var ogb = files{
	"RELEASE_v1.txt":           "release",
	"raw/num-node-list.csv.gz": "4\n",
	"raw/num-edge-list.csv.gz": "2\n",
	"raw/edge.csv.gz":          "2,0\n2,1\n",
	"raw/node-feat.csv.gz":     "0,1\n1,-0.5\n2,0\n3,2\n",
	"raw/node-label.csv.gz":    "4.0\n10.0\nnan\n4.0\n",
	"raw/node_year.csv.gz":     "2013\n2015\n2013\n2020\n",
	"split/time/train.csv.gz":  "0\n1\n",
	"split/time/valid.csv.gz":  "3\n",
	"split/time/test.csv.gz":   "2\n",
}

func (f files) with(name, content string) files {
	changed := maps.Clone(f)
	changed[name] = content
	return changed
}

func TestOGBNodeTask(t *testing.T) {
	dir := ogb.write(t)
	for _, path := range []string{dir, filepath.Join(dir, "raw")} {
		g, _ := read(t, path, dataset.Options{})
		equal(t, "graph", strings.Join([]string{edgesByID(g), features(g), labels(g), roles(g), attributes(g)}, " | "),
			"0-2 1-2 | [0 1] [1 -0.5] [2 0] [3 2] | [4 10] 0 1 -1 0 | [1 1 3 2] | year: 2013 2015 2013 2020")
	}
	narrow, _ := read(t, dir, dataset.Options{NodeColumns: dataset.NodeColumns{Drop: []string{"1"}}})
	equal(t, "features but the first", features(narrow), "[1] [-0.5] [0] [2]")
	tasks := ogb.with("raw/node-label.csv.gz", "0,1\n0,0\n1,1\n1,0\n").write(t)
	g, _ := read(t, tasks, dataset.Options{NodeColumns: dataset.NodeColumns{Label: "2"}})
	equal(t, "labels of the second task", labels(g), "[0 1] 1 0 1 0")
}

func TestBadOGB(t *testing.T) {
	for _, c := range [][3]string{
		{"raw/edge.csv.gz", "2,0\n", "has 1 edges, but num-edge-list counts 2"},
		{"raw/edge.csv.gz", "2,0\n2,4\n", `line 2: an edge names node "4"`},
		{"raw/node-feat.csv.gz", "0,1\n1,2\n", "has 2 rows"},
		{"raw/node-label.csv.gz", "0,1\n0,0\n1,1\n1,0\n", "labels for 2 tasks"},
		{"split/time/test.csv.gz", "2\n1\n", "node 1 is listed twice"},
		{"split/time/test.csv.gz", "2\n4\n", `line 2: "4" is not a whole number below 4`},
	} {
		dir := ogb.with(c[0], c[1]).write(t)
		_, _, err := dataset.ReadGraph(dir, dataset.Options{})
		wantInvalid(t, err, filepath.Join(dir, c[0]), c[2])
	}
	dir := ogb.with("raw/num-node-list.csv.gz", "2000000000\n").write(t)
	_, _, err := dataset.ReadGraph(dir, dataset.Options{})
	wantInvalid(t, err, filepath.Join(dir, "raw"), "claims 2000000000 nodes")
}

func TestGeomGCNWithListsOfIDsAndSeveralSplits(t *testing.T) {
	split := func(train int64) string {
		return string(arrays{"idx_train": ints(train), "idx_val": ints(), "idx_test": ints(2)}.zip(0))
	}
	dir := files{
		"out1_graph_edges.txt":        "node_id\tnode_id\n0\t2\n",
		"out1_node_feature_label.txt": "node_id\tfeature(feature_amount:2)\tlabel\n2\t0,2\t1\n0\t1\t0\n1\t2,1\t1\n",
		"film_split_0.6_0.2_0.npz":    split(0),
		"film_split_0.6_0.2_1.npz":    split(1),
	}.write(t)
	g, report := read(t, dir, dataset.Options{SplitIndex: 1})
	equal(t, "graph", strings.Join([]string{edgesByID(g), features(g), labels(g), roles(g)}, " | "), "0-2 | [0 1 0] [0 1 1] [1 0 1] | [0 1] 0 1 1 | [0 1 3]")
	wantNote(t, report, "one of 2")
}

func TestFolderOfTables(t *testing.T) {
	g, report := read(t, files{
		"edges.csv": friendships, "features.csv": "id,age\nann,3\nbo,4\ncy,5\n", "labels.csv": "id,label\ncy,x\nann,y\n", "split.csv": "a\n",
	}.write(t), dataset.Options{})
	equal(t, "graph", features(g)+" "+labels(g), "[3] [4] [5] [x y] 1 -1 0")
	wantNote(t, report, `Did not read "split.csv"`)
}

func TestFoldersThatAreUnclear(t *testing.T) {
	for words, folder := range map[string]files{
		"holds no edge list":                      {"README.txt": "a b\n"},
		"both a.csv and b.csv could be the edges": {"a.csv": "1,2\n", "b.csv": "1,2\n"},
		"could be the node table":                 {"edges.csv": "1,2\n", "a.csv": "id\n1\n2\n", "b.csv": "id\n1\n2\n"},
	} {
		dir := folder.write(t)
		_, _, err := dataset.ReadGraph(dir, dataset.Options{})
		wantInvalid(t, err, dir, words)
	}
}
