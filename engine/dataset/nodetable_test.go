package dataset_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
)

const friendships = "source,target\nann,bo\nbo,cy\n"

func tryTables(t *testing.T, edges, nodes string, opts dataset.Options) (g *graph.Graph, report dataset.Report, dir string, err error) {
	t.Helper()
	dir = files{"edges.csv": edges, "people.csv": nodes}.write(t)
	opts.NodesFile = filepath.Join(dir, "people.csv")
	g, report, err = dataset.ReadGraph(filepath.Join(dir, "edges.csv"), opts)
	return g, report, dir, err
}

func readTables(t *testing.T, edges, nodes string, columns dataset.NodeColumns) (*graph.Graph, dataset.Report) {
	t.Helper()
	g, report, _, err := tryTables(t, edges, nodes, dataset.Options{NodeColumns: columns})
	if err != nil {
		t.Fatal(err)
	}
	return g, report
}

const people = `id,name,age,member,city,label
ann,Ann A,31.5,True,Oslo,yes
bo,Bo B,40,False,Köln,no
cy,Cy C,-2,true,Oslo,
di,Di D,1e3,FALSE,,yes
`

func TestNodeTablesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"clean":                people,
		"German spreadsheet":   "\ufeffLeute;;;;;\r\n" + strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n").Replace(people),
		"upper case":           strings.NewReplacer("id,", "Node ID,", "label", "LABEL").Replace(people),
		"id of another name":   strings.Replace(people, "id,", "person,", 1),
		"index of pandas":      strings.NewReplacer("id,", ",who,", "\nann", "\n0,ann", "\nbo", "\n1,bo", "\ncy", "\n2,cy", "\ndi", "\n3,di").Replace(people),
		"NA for what is empty": strings.NewReplacer(",\n", ",NA\n", ",,", ",NA,").Replace(people),
	} {
		t.Run(name, func(t *testing.T) {
			g, _ := readTables(t, friendships, text, dataset.NodeColumns{})
			equal(t, "ids", ids(g), "ann bo cy di")
			equal(t, "edges", edgesByID(g), "ann-bo bo-cy")
			equal(t, "labels", labels(g), "[no yes] 1 0 -1 1")
			equal(t, "names of the features", featureNames(g), "age member city=Köln city=Oslo")
			equal(t, "features", features(g), "[31.5 1 0 1] [40 0 1 0] [-2 1 0 1] [1000 0 0 0]")
			equal(t, "attributes", fmt.Sprint(g.AttributeNames(), g.Attribute(0, 1), g.Attribute(1, 1)), "[name city]Bo BKöln")
		})
	}
}

func TestUserChoosesTheColumns(t *testing.T) {
	type columns = dataset.NodeColumns
	for want, given := range map[string]columns{
		"[no yes] | age | [name member city]":                     {Features: []string{"AGE"}},
		"[no yes] | member | [age]":                               {Drop: []string{"name", "5"}, Attributes: []string{"age"}},
		"[Köln Oslo] | age member | [name label]":                 {Label: "city"},
		"[] | age member city=Köln city=Oslo | [name city label]": {Label: "none"},
		"[no yes] | age=-2 age=31.5 age=40 age=1e3 | [name age]":  {Categories: []string{"age"}, Drop: []string{"member", "city"}},
	} {
		g, _ := readTables(t, friendships, people, given)
		equal(t, fmt.Sprintf("%+v", given), fmt.Sprint(g.Classes(), " | ", featureNames(g), " | ", g.AttributeNames()), want)
	}
}

func TestIDsOfANodeTable(t *testing.T) {
	for table, want := range map[string]string{
		"size,label\n5,a\n5,b\n7,a\n":              "0 1 2: [5] [5] [7]",
		"paper,label,size\n2,a,5\n0,b,6\n1,a,6\n":  "0 1 2: [6] [6] [5]",
		"id,size\n2.0,5\n1.0,6\n7.0,8\n0.0,7\n":    "2 1 7 0: [5] [6] [8] [7]",
		"2 0.5 a\n0 1.5 b\n1 2.5 a\n":              "0 1 2: [1.5] [2.5] [0.5]",
		"id,x\n0,\"[1, 0.5]\"\n1,[0 2]\n2,[3 4]\n": "0 1 2: [1 0.5] [0 2] [3 4]",
	} {
		g, _ := readTables(t, "0,1\n1,2\n", table, dataset.NodeColumns{})
		equal(t, table, ids(g)+": "+features(g), want)
	}
}

func TestIDsInALaterColumnBesideIsolatedNodes(t *testing.T) {
	for _, c := range []struct {
		name         string
		rows, linked int
	}{{"user_id", 7, 3}, {"user_id", 300, 20}, {"paper", 300, 299}, {"paper", 7, 3}} {
		edges := "source,target\n" + rows(c.linked-1, func(i int) string { return fmt.Sprint(i+1, ",", i+2) })
		g, _ := readTables(t, edges, "label,"+c.name+"\n"+rows(c.rows, func(i int) string { return fmt.Sprint(i%2, ",", i+1) }), dataset.NodeColumns{})
		equal(t, fmt.Sprint(c), fmt.Sprint(g.ID(0), " ", g.Label(0), " ", g.Degree(0)), "1 0 1")
	}
	g, _ := readTables(t, "from,to\nn0,2\n2,3\n", "n0,red\n2,red\n3,blue\n", dataset.NodeColumns{})
	equal(t, "mixed ids without a header", ids(g), "n0 2 3")
}

func TestNodeTableSettlesADoubtfulHeader(t *testing.T) {
	g, _ := readTables(t, "u v\nw x\n", "id\nu\nv\nw\nx\n", dataset.NodeColumns{})
	equal(t, "edges of nodes with the names of columns", edgesByID(g), "u-v w-x")
	for _, edges := range []string{"who,whom\nann,bo\ncy,di\n", "ann,bo\ncy,di\n"} {
		g, _ := readTables(t, edges, people, dataset.NodeColumns{})
		equal(t, edges, edgesByID(g), "ann-bo cy-di")
	}
}

func TestLabelsOfATable(t *testing.T) {
	for given, want := range map[string]string{
		"10 9 2":      "[2 9 10] 2 1 0",
		"1.0 NaN 0.0": "[0 1] 1 -1 0",
		"-1 1 1":      "[-1 1] 0 1 1",
		"-1 0 1":      "[0 1] -1 0 1",
		"b B 10":      "[10 B b] 2 1 0",
	} {
		cells := strings.Fields(given)
		g, _ := readTables(t, "0,1\n", "id,label\n"+rows(3, func(i int) string { return fmt.Sprint(i, ",", cells[i]) }), dataset.NodeColumns{})
		equal(t, given, labels(g), want)
	}
	const regions = "id,label\n0,EU\n1,NA\n"
	_, report := readTables(t, "0,1\n", regions, dataset.NodeColumns{})
	wantNote(t, report, `Read the label "NA" of 1 node as no label`)
	g, _, _, err := tryTables(t, "0,1\n", regions, dataset.Options{Classes: []string{"NA", "AS", "EU"}})
	equal(t, "error", err, nil)
	equal(t, "labels in a given order", labels(g), "[NA AS EU] 2 0")
	_, _, _, err = tryTables(t, "0,1\n", regions, dataset.Options{Classes: []string{"NA"}})
	wantInvalid(t, err, "--classes", `class "EU", which the order leaves out`)
}

func TestLabelDoesNotLeak(t *testing.T) {
	table := "id,code,size,is_b,kind,rare,label\n" + rows(60, func(i int) string {
		class := min(i%3+i/59, 3) // the last node is alone in its class
		return fmt.Sprintf("%d,%d,%d,%t,k%d,%d,%c", i, 7*class, i%7, class == 1, class, class/3, 'a'+class)
	})
	g, report := readTables(t, ring(60), table, dataset.NodeColumns{})
	equal(t, "features", featureNames(g), "size rare")
	wantNote(t, report, `Kept "code", "is_b", "kind" out of the features`)

	g, _ = readTables(t, ring(60), table, dataset.NodeColumns{Features: []string{"code"}})
	equal(t, "features that were asked for", featureNames(g), "code")
	g, _ = readTables(t, "0,1\n", "id,x,label_number,label\n0,1,0,a\n1,2,1,b\n2,1,0,a\n", dataset.NodeColumns{})
	equal(t, "features of a tiny table", featureNames(g), "x")
}

func TestLabelsOfAnotherFileDoNotLeak(t *testing.T) {
	const nodes = 40
	table := "id,size,club\n0,0,\n" + rows(nodes-1, func(i int) string { return fmt.Sprintf("%d,%d,club%d", i+1, i%7, (i+1)%2) })
	classes := make([]int64, nodes)
	for v := range classes {
		classes[v] = int64(v % 2)
	}
	for _, labelsFile := range []string{
		save(t, ints(classes...)),
		saveText(t, "node,class\n"+rows(nodes-3, func(i int) string { return fmt.Sprint(nodes-1-i, ",", classes[nodes-1-i]) })),
	} {
		g, _, _, err := tryTables(t, ring(nodes), table, dataset.Options{LabelsFile: labelsFile})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "features, and two labels", fmt.Sprint(featureNames(g), g.Label(4), g.Label(39)), "size0 1")
	}
}

func TestRowNumbersAreNoFeatures(t *testing.T) {
	for _, name := range []string{"Unnamed: 0", "__index_level_0__", "index", "X", "userid"} {
		table := "id,size," + name + "\n" + rows(12, func(i int) string { return fmt.Sprint(i, ",", i%3, ",", 100+i) })
		g, _ := readTables(t, ring(12), table, dataset.NodeColumns{})
		equal(t, "features beside "+name, featureNames(g), "size")
	}
}

func TestHeaderOfPandasAboveFloats(t *testing.T) {
	g, _ := readTables(t, ring(12), "0,1\n"+rows(12, func(i int) string { return fmt.Sprintf("%d.5,%d.0", i, i%2) }), dataset.NodeColumns{Label: "last"})
	equal(t, "graph", fmt.Sprint(g.Info()), "{12 12 1 2}")
}

func TestNamesAreNoClasses(t *testing.T) {
	g, report := readTables(t, friendships, "Id,Label\nann,Ann\nbo,Bo\ncy,Cy\ndi,Di\n", dataset.NodeColumns{})
	equal(t, "classes", len(g.Classes()), 0)
	wantNote(t, report, `Column "Label" seems to hold names`)
	g, _ = readTables(t, ring(34), "id,label\n"+rows(34, func(i int) string { return fmt.Sprint(i, ",", i%20) }), dataset.NodeColumns{})
	equal(t, "small classes", len(g.Classes()), 20)
}

func TestSplitColumns(t *testing.T) {
	for _, table := range []string{
		"id,x,Split\n0,1,train\n1,2,Valid\n2,3,test\n3,4,\n",
		"id,x,train_mask,val_mask,test_mask\n0,1,True,False,False\n1,2,0,1,0\n2,3,0,0,1\n3,4,0,0,0\n",
	} {
		g, _ := readTables(t, "0,1\n", table, dataset.NodeColumns{})
		equal(t, "roles and features", roles(g)+featureNames(g), "[1 2 3 0]x")
	}
}

func TestMissingNumbersCanBeFilled(t *testing.T) {
	g, report := readTables(t, "0,1\n", "id,x,y2\n0,,1\n1,2,NaN\n2,3,0\n", dataset.NodeColumns{MissingAs: new(-1.0)})
	equal(t, "features", features(g), "[-1 1] [2 -1] [3 0]")
	wantNote(t, report, "Read 2 missing numbers as -1")
}

func TestBadNodeTables(t *testing.T) {
	type columns = dataset.NodeColumns
	for _, c := range []struct {
		table, file, words string
		columns
	}{
		{table: "id,x\n0,1\n1,2\n", file: "edges.csv", words: `line 3: an edge names node "2", which people.csv does not list`},
		{table: "x,z\n5,5\n5,5\n", file: "edges.csv", words: "its rows count from 0 to 1; give --id-column"},
		{table: "id,x\n0,1\n1,2\n\n2,3\n1.0,4\n", words: `line 6: node "1" is listed twice in column "id", the first time in line 3`},
		{table: "id,x\n0,1\n1,\n2,3\n", words: `line 3: column "x" has no value`},
		{table: "id,x\n0,1\n1,12kg\n2,3\n", words: `line 3: column "x" has "12kg" among numbers; correct it`},
		{table: "id,x\n0,1\n1,1e39\n2,3\n", words: "line 3: column \"x\" has 1e+39, which does not fit"},
		{table: "id,x\n0,$5\n1,\"$1,200\"\n2,$5\n", words: `line 2: column "x" has "$5", which is not a plain number`},
		{table: "id,x\n0,\"1,200\"\n1,7\n2,5\n", words: "line 2: it is unclear whether 1,200 has three decimals"},
		{table: "id;x\n0;1.200\n1;7,5\n2;5\n", words: "line 3: 7,5 has a comma, but 1.200 in line 2 has a point"},
		{table: "id,x\n0,[1 2]\n1,[1]\n2,[3 4]\n", words: "line 3: column \"x\" has a list of 1 numbers"},
		{table: "id,x,x\n0,1,1\n1,2,2\n2,3,3\n", words: `columns 2 and 3 are both called "x"`},
		{table: "id,label,class\n0,a,u\n1,b,u\n2,a,v\n", words: `both "label" and "class" could be the label`},
		{table: "id,split\n0,train\n1,tset\n2,val\n", words: `line 3: "tset" in column "split" is no part of a split`},
		{table: "id,train_mask,test_mask\n0,1,0\n1,1,1\n2,0,1\n", words: "line 3: the node is in two parts"},
		{table: "id,x\n" + ring(12) + "Total,66\n", words: "line 14: \"Total\" is the only id that is no number"},
		{table: "label,size,paper\na,5,2\nb,6,0\na,6,1\n", words: `the ids could be column "paper" or the row numbers`},
		{table: ",rank,label\n0,2,a\n1,0,b\n2,1,a\n", words: `both column 1 and "rank" could hold the ids`},
		{table: "0,1,2\n5,5,1\n5,6,0\n7,7,1\n", words: "line 1: it is unclear whether this row is a node or the header"},
		{table: "id,Class,y\n0,a,1\n1,b,1\n2,a,0\n", words: `both "Class" and "y" could be the label`},
		{table: "id,label\n0,Yes\n1,Yes\n2,yes\n", words: `line 4: "yes" and "Yes" in column "label" look alike`},
		{table: "id,city\n0,K\u00f6ln\n1,Ko\u0308ln\n2,K\u00f6ln\n", words: `line 3: "Ko\u0308ln" and "K\u00f6ln" in column "city" look alike`},
		{table: "id,x\n", words: "lists no nodes"},
		{table: "id,x\n0,1\n", columns: columns{Label: "party"}, words: `--label-column: there is no column "party"; the columns are "id", "x"`},
		{table: "id,x\n0,1\n", columns: columns{Label: "x", Features: []string{"x"}}, words: "both --label-column and --feature-columns"},
	} {
		t.Run(c.words, func(t *testing.T) {
			_, _, dir, err := tryTables(t, "a,b\n0,1\n1,2\n", c.table, dataset.Options{NodeColumns: c.columns})
			if c.file == "" {
				c.file = "people.csv"
			}
			wantInvalid(t, err, filepath.Join(dir, c.file), c.words)
		})
	}
}

func TestOptionsThatDoNotApply(t *testing.T) {
	edges := saveText(t, "0,1\n")
	for words, c := range map[string]struct {
		path string
		dataset.Options
	}{
		"give one with --nodes":   {edges, dataset.Options{NodeColumns: dataset.NodeColumns{Label: "y"}}},
		"--split-index does not":  {edges, dataset.Options{SplitIndex: 1}},
		"--nodes does not":        {"testdata/sparse.npz", dataset.Options{NodesFile: edges}},
		"--features does not":     {"testdata/sparse.npz", dataset.Options{FeaturesFile: edges}},
		"this is no edge list":    {"testdata/sparse.npz", dataset.Options{EdgeColumns: dataset.EdgeColumns{Ends: []string{"1", "2"}}}},
		"table goes with --nodes": {edges, dataset.Options{FeaturesFile: edges}},
	} {
		_, _, err := dataset.ReadGraph(c.path, c.Options)
		wantInvalid(t, err, c.path, words)
	}
}

func TestFeaturesAndLabelsFromOtherFiles(t *testing.T) {
	matrix, edges := save(t, npy[float32]("<f4", "(4, 1)", 5, 6, 7, 8)), saveText(t, "2,0\n")
	g, _ := read(t, edges, dataset.Options{FeaturesFile: matrix, LabelsFile: save(t, ints(1, 0, 1, -1))})
	equal(t, "from arrays", edgesByID(g)+" "+features(g)+" "+labels(g), "0-2 [5] [6] [7] [8] [0 1] 1 0 1 -1")

	g, report := read(t, saveText(t, friendships), dataset.Options{FeaturesFile: saveText(t, `{"bo": [2, 0, 2], "di": [1.0], "ann": []}`)})
	equal(t, "from JSON", ids(g)+" "+features(g), "bo cy di ann [1 0 1] [0 0 0] [0 1 0] [0 0 0]")
	wantNote(t, report, "No features are listed for 1 node")

	_, _, _, err := tryTables(t, "2,0\n", "id,label\n3,a\n2,b\n1,a\n0,b\n", dataset.Options{FeaturesFile: matrix})
	wantInvalid(t, err, matrix, "sort that list by id")
	outside := saveText(t, "0,1\n1,4\n")
	_, _, err = dataset.ReadGraph(outside, dataset.Options{FeaturesFile: matrix})
	wantInvalid(t, err, outside, `line 2: an edge names node "4"`)

	for text, words := range map[string]string{
		`{"ann": [1], "ann": [2]}`: `node "ann" is listed twice`,
		`{"eve": [1]}`:             `node "eve" is not in the graph`,
		`{"ann": [null]}`:          "null is not a feature's id",
		`{"ann": [0.5]}`:           "0.5 is not a feature's id",
		`{"ann": [1]`:              "never closed",
	} {
		path := saveText(t, text)
		_, _, _, err := tryTables(t, friendships, people, dataset.Options{FeaturesFile: path})
		wantInvalid(t, err, path, words)
	}
}

func TestAdjacencyFile(t *testing.T) {
	g, _, _, err := tryTables(t, friendships, people, dataset.Options{AdjacencyFile: saveText(t, "from,to\ndi,ann\n")})
	equal(t, "error", err, nil)
	equal(t, "edges by id", edgesByID(g)+" "+labels(g), "ann-di [no yes] 1 0 -1 1")

	matrix := saveText(t, "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n3 1\n")
	g, _, _, err = tryTables(t, friendships, people, dataset.Options{AdjacencyFile: matrix, LargestComponent: true})
	equal(t, "error", err, nil)
	equal(t, "edges by position", edgesByID(g), "ann-cy")
	_, _, _, err = tryTables(t, friendships, people, dataset.Options{AdjacencyFile: matrix})
	wantInvalid(t, err, matrix, "add --largest-component")

	stranger := saveText(t, "from,to\nann,bo\nann,eve\n")
	_, _, _, err = tryTables(t, friendships, people, dataset.Options{AdjacencyFile: stranger})
	wantInvalid(t, err, stranger, `line 3: an edge names node "eve"`)
}

func TestCSVExportReadsBack(t *testing.T) {
	want, _, err := graph.Build(graph.Parts{
		Nodes: 4, Starts: []int64{0, 1, 2, 2, 2}, Ends: []int32{1, 2},
		IDs:          []string{"=1+1", "007", "#a \"b\",\nc", "'@x"},
		Features:     graph.Features{Columns: 4, Values: []float32{0.1, 2, 3, 4, 1e-30, 6, 7, 8, 9, 1.234, 0, 2, 3, 4, 5, -6e20}},
		FeatureNames: []string{"label", "user_id", "+x", "7"},
		Attributes:   []graph.Attribute{{Name: "size", Values: []string{"1", "1", "", "-x"}}},
		Labels:       []int32{1, 0, graph.NoLabel, 1}, Classes: []string{"NA", "-a"},
		Split: graph.Split{graph.Train, graph.Validation, graph.Unused, graph.Test},
	})
	equal(t, "error", err, nil)
	var edges, nodes bytes.Buffer
	must(0, dataset.WriteEdgeList(&edges, want))
	must(0, dataset.WriteNodeTable(&nodes, want))
	equal(t, "edge list", edges.String(), "source,target\n\"'=1+1\",007\n007,\"#a \"\"b\"\",\nc\"\n")

	dir := files{"g.csv": edges.String(), "g.nodes.csv": nodes.String()}.write(t)
	for _, path := range []string{filepath.Join(dir, "g.csv"), dir} {
		got, _ := read(t, path, dataset.Options{})
		equal(t, "attributes", attributes(got), attributes(want))
		equal(t, "native bytes", string(nativeBytes(got)), string(nativeBytes(want)))
	}
}
