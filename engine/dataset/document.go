package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/table"
)

// A document is a graph in a format that lists nodes and edges with their attributes: GraphML or GML.
type document struct {
	nodes, edges table.Records
	directed     bool
	edgeExtras   coder[string] // the attributes of edges that are not read
}

// documentID is the column of the id by which a document's edges name a node.
const documentID = "(id)"

func newDocument() *document {
	doc := new(document)
	doc.nodes.Declare(documentID, "")
	for _, column := range []string{"source", "target", "weight"} {
		doc.edges.Declare(column, "")
	}
	return doc
}

// setOnEdge gives the present edge an attribute other than its ends.
func (doc *document) setOnEdge(name, text string) error {
	if weightNames.has(name) {
		return doc.edges.Set("weight", text)
	}
	doc.edgeExtras.code(name)
	return nil
}

// draft reads the attributes as a node table. Text there is mostly for display, so it makes no features.
func (doc *document) draft(opts Options) (*draft, error) {
	edges, edgesErr := doc.edges.Table()
	t, nodesErr := doc.nodes.Table()
	if err := cmp.Or(nodesErr, edgesErr); err != nil {
		return nil, err
	}
	d := &draft{undirected: !doc.directed}
	if err := d.readEdges(edges, []int{0, 1}, []int{2}); err != nil {
		return nil, err
	}
	if len(doc.edgeExtras.values) > 0 {
		d.remark("Left out of the edges: %s.", abridge(doc.edgeExtras.values))
	}
	if opts.NodesFile != "" { // the options are meant for that file
		opts = Options{NodesFile: opts.NodesFile}
	}
	names := cmp.Or(opts.ID, nameColumn(t, opts.NodesFile != ""))
	if opts.ID = documentID; names != documentID {
		opts.Attributes = append(slices.Clone(opts.Attributes), names)
		opts.LabelsFile = "" // it speaks of the nodes as they will be called
	}
	style := tableStyle{labelNames: words("value"), textIsAttribute: true}
	if len(words("r g b").in(t)) == 3 { // Gephi's colours, which mostly show the class
		style.attributes = words("x y z r g b size")
	}
	nodes, err := readNodes(t, opts, style)
	if err != nil {
		return nil, err
	}
	if err := d.join(nodes, "which the file does not list"); err != nil {
		return nil, err
	}
	if names != documentID {
		column, _ := findColumn(t, "id-column", names) // readNodes has found it
		err = d.renameNodes(t.Columns[column].Name)
	}
	d.tookNodeColumns = opts.NodesFile == "" || len(d.Attributes) > 0
	return d, err
}

// nameColumn returns the column whose values other files call the nodes by. NetworkX numbers the
// nodes of a GML file afresh, and writes their own names as the label. Where those are numbers too,
// the two would be mistaken for each other.
func nameColumn(t *table.Table, joinsTable bool) string {
	i := slices.IndexFunc(t.Columns, func(c table.Column) bool { return c.Name == "label" })
	if i > 0 && graph.AreIndices(t.Columns[0].Sample) && (isSerial(t.Columns[i]) || joinsTable && len(t.Columns) == 2 && !t.Columns[i].Numeric) {
		return "label"
	}
	return documentID
}

// renameNodes makes an attribute the ids.
func (d *draft) renameNodes(attribute string) error {
	i := slices.IndexFunc(d.Attributes, func(a graph.Attribute) bool { return a.Name == attribute })
	if i < 0 {
		return errors.New("--id-column must name one attribute")
	}
	seen := make(map[string]bool, d.Nodes)
	for v, name := range d.Attributes[i].Values {
		if name == "" || seen[name] {
			return fmt.Errorf("node %.40q has no %.40q of its own to serve as its id; --id-column '%s' keeps the file's", d.id(v), attribute, documentID)
		}
		seen[name] = true
	}
	d.IDs = d.Attributes[i].Values
	d.Attributes = slices.Delete(d.Attributes, i, i+1)
	d.remark("The ids are those of %.40q.", attribute)
	return d.orderByRowNumber()
}
