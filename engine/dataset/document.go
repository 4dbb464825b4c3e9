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
	describesNodes := len(t.Columns) > 1
	names := opts.ID
	if opts.ID = documentID; !describesNodes && opts.NodesFile != "" {
		opts.NodeColumns, names = NodeColumns{ID: documentID}, "" // they are meant for that file
	}
	if names != "" {
		opts.Attributes = append(slices.Clone(opts.Attributes), names)
	}
	nodes, err := readNodes(t, opts, tableStyle{labelNames: words("value"), textIsAttribute: true})
	if err != nil {
		return nil, err
	}
	if err := d.join(nodes, "which the file does not list"); err != nil {
		return nil, err
	}
	d.tookNodeColumns = describesNodes
	if names != "" {
		column, _ := findColumn(t, "id-column", names) // readNodes has found it
		return d, d.renameNodes(t.Columns[column].Name)
	}
	return d, nil
}

// renameNodes makes an attribute the ids. NetworkX writes a node's own name as its label.
func (d *draft) renameNodes(attribute string) error {
	i := slices.IndexFunc(d.Attributes, func(a graph.Attribute) bool { return a.Name == attribute })
	if i < 0 {
		return errors.New("--id-column must name one attribute")
	}
	if v := slices.Index(d.Attributes[i].Values, ""); v >= 0 {
		return fmt.Errorf("--id-column: node %.40q has no %.40q", d.id(v), attribute)
	}
	d.IDs = d.Attributes[i].Values
	d.Attributes = slices.Delete(d.Attributes, i, i+1)
	d.remark("The ids are those of %.40q.", attribute)
	return nil
}
