package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
)

const gml = `Creator "someone"
# a comment
graph [
  directed 0
  node [ id 1 label "Zo&#235; [a]" value 0 size 1.5 graphics [ x 1 line [ w 2 ] ] ]
  edge [ source 1 target 5 weight 2 colour "red" ]
  node [ id 5 label "Bo" value 1 size -2 ]
  node [ id 3 label "Cy" size 0 ]
  edge [ source 3 target 5 weight 0 ]
]`

const graphML = `<?xml version="1.0" encoding="ISO-8859-1"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d0" for="node" attr.name="label"/><key id="d1" for="node" attr.name="value"/>
<key id="d2" for="node" attr.name="size"><default>0</default></key>
<key id="w" for="edge" attr.name="weight"/>
<graph edgedefault="undirected"><data key="name">friends</data>
<node id="1"><data key="d0">Zo` + "\xeb" + ` [a]</data><data key="d1">0</data><data key="d2">1.5</data><data key="g"><shape>7</shape></data></node>
<edge source="1" target="5"><data key="w">2</data><data key="colour">red</data></edge>
<node id="5"><data key="d0">Bo</data><data key="d1"> 1 </data><data key="d2">-2</data></node>
<node id="3"><data key="d0">Cy</data></node>
<edge source="3" target="5"><data key="w">0</data></edge>
</graph></graphml>`

const matrixMarket = "%%MatrixMarket matrix coordinate real symmetric\n% a comment\n4 4 3\n2 1 1.5\n3 2 0\n3 3 1\n"

func TestGMLAndGraphML(t *testing.T) {
	for _, text := range []string{gml, graphML, gzipped(gml), "\ufeff" + strings.ReplaceAll(gml, "\n", "\r\n")} {
		path := saveText(t, text)
		g, report := read(t, path, dataset.Options{})
		equal(t, "graph", ids(g)+" | "+edgesByID(g)+" | "+labels(g)+" | "+features(g), "1 5 3 | 1-5 | [0 1] 0 1 -1 | [1.5] [-2] [0]")
		equal(t, "attributes", attributes(g), "label: Zoë [a] Bo Cy")
		wantNote(t, report, `Left out of the edges: "colour"`)
		wantNote(t, report, "Dropped 1 edge of weight 0. Set 1 edge weight to 1.")

		g, _ = read(t, path, dataset.Options{NodeColumns: dataset.NodeColumns{ID: "label"}})
		equal(t, "edges by name", edgesByID(g), "Zoë [a]-Bo")
	}
}

func TestGMLListsAreFeatures(t *testing.T) {
	g, _ := read(t, saveText(t, "graph [ node [ id 0 x 1 x 0 y 1 ] node [ id 1 x 0.5 x 2 y 0 ] node [ id 2 x 1 x 1 y 0 ] ]"), dataset.Options{})
	equal(t, "graph", features(g)+" "+labels(g), "[1 0] [0.5 2] [1 1] [0 1] 1 0 0")
}

func TestNetworkXsNumbersAreTheIDs(t *testing.T) {
	path := saveText(t, `graph [ node [ id 0 label "2" ] node [ id 1 label "0" ] node [ id 2 label "1" ] edge [ source 0 target 1 ] ]`)
	g, _ := read(t, path, dataset.Options{NodesFile: saveText(t, "id,label\n0,a\n1,b\n2,a\n")})
	equal(t, "graph", edgesByID(g)+" "+labels(g), "0-2 [a b] 0 1 0")
	g, _ = read(t, saveText(t, "0,1\n1,2\n"), dataset.Options{AdjacencyFile: path})
	equal(t, "as other edges", edgesByID(g), "0-2")
	matrix := save(t, npy[float32]("<f4", "(3, 1)", 5, 6, 7))
	_, _, err := dataset.ReadGraph(path, dataset.Options{FeaturesFile: matrix})
	wantInvalid(t, err, matrix, "another order")
}

func TestGephisDrawingIsNoFeature(t *testing.T) {
	g, _ := read(t, saveText(t, "graph [ node [ id 1 x 1 y 1 r 9 g 0 b 0 age 3 ] node [ id 2 x 2 y 1 r 0 g 9 b 0 age 4 ] ]"), dataset.Options{})
	equal(t, "features and classes", fmt.Sprint(featureNames(g), g.Classes()), "age[]")
}

func TestMatrixMarket(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		g, report := read(t, saveText(t, strings.ReplaceAll(matrixMarket, "\n", end)), dataset.Options{})
		equal(t, "graph", ids(g)+" | "+edgesByID(g), "1 2 3 4 | 1-2")
		equal(t, "notes", strings.Join(report.Notes(), " "), "Dropped 1 self loop. Dropped 1 edge of weight 0. Set 1 edge weight to 1.")
	}
	g, _ := read(t, saveText(t, matrixMarket), dataset.Options{NodesFile: saveText(t, "label\na\nb\na\nb\n")})
	equal(t, "with a table without ids", ids(g)+" | "+edgesByID(g)+" | "+labels(g), "1 2 3 4 | 1-2 | [a b] 0 1 0 1")
}

func TestBadDocuments(t *testing.T) {
	change := func(text, from, to string) string { return strings.Replace(text, from, to, 1) }
	for text, words := range map[string]string{
		change(gml, "target 5", "target 9"):                           `line 6: an edge names node "9", which the file does not list`,
		change(gml, "id 3", "id 5"):                                   `line 8: node "5" is listed twice`,
		change(gml, "id 3", ""):                                       "line 8: the id of a node is missing",
		change(gml, "id 3", "id 3 id 4"):                              "line 8: \"(id)\" is given twice",
		change(gml, "size 0", "size"):                                 `line 8: "size" has no value`,
		change(gml, `"Cy"`, `"Cy`):                                    "line 8: a quote is never closed",
		gml[:len(gml)-1]:                                              "truncated",
		gml + "\ngraph [ ]":                                           "line 11: a second graph",
		"graph [ ]":                                                   "lists no nodes",
		"graph [" + strings.Repeat("a [ ", 1e6):                       "truncated",
		change(graphML, `target="5"`, `target="9"`):                   `line 8: an edge names node "9"`,
		change(graphML, `<node id="3">`, `<hyperedge/><node id="3">`): "line 10: hyperedges",
		graphML[:len(graphML)-10]:                                     "line 12: unexpected EOF",
		"<graphml>" + strings.Repeat("<a>", 1000):                     "the limits are 100 nested elements",
		"<graphml><node" + strings.Repeat(" ", 5<<20):                 "4 MiB in a tag",
		`<?xml version="1.0"?><gexf/>`:                                `its root is "gexf"`,
		`<!DOCTYPE g [<!ENTITY a "b">]><graphml>&a;</graphml>`:        "invalid character entity",
		change(matrixMarket, "4 4 3", "4 4 4"):                        "line 3 promises 4 entries, but the file has 3",
		change(matrixMarket, "4 4 3", "4 5 3"):                        "it must be square",
		change(matrixMarket, "4 4 3", "4 4"):                          "line 3: \"4 4\" is not the rows",
		change(matrixMarket, "2 1", "0 1"):                            `line 4: an edge names node "0", but the matrix counts from 1 to 4`,
		change(matrixMarket, "coordinate", "array"):                   "only sparse matrices",
		change(matrixMarket, "4 4", "2000000000 2000000000"):          "claims 2000000000 nodes",
		"graph [" + rows(5000, func(i int) string {
			return "node [ id 1 a" + strings.Repeat("b", i%70) + strings.Repeat("c", i/70) + " 1 ]"
		}) + "]": "over the limit",
	} {
		path := saveText(t, text)
		_, _, err := dataset.ReadGraph(path, dataset.Options{})
		t.Run(words, func(t *testing.T) { wantInvalid(t, err, path, words) })
	}
}
