package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/table"
)

// A nodeTable is a table on its way to become the nodes of a draft.
type nodeTable struct {
	*columnPlan
	opts  Options
	style tableStyle

	data    *table.Data
	keys    []*keyColumn // by column; nil for one that is dropped or read as numbers
	numbers []int        // the columns of data's numbers
	nodes   *draft
}

// readNodeTable returns a draft without edges. Its IDs are nil if the table has no such column.
func readNodeTable(in *input, opts Options, style tableStyle) (*draft, error) {
	given := slices.Concat([]string{opts.ID, opts.Label}, opts.Features, opts.Categories, opts.Attributes, opts.Drop)
	t, err := openTable(in, table.Hints{
		IsName:  nameTest(idNames, labelNames, splitNames, style.labelNames, slices.DeleteFunc(given, func(name string) bool { return name == none })),
		IsValue: style.isNode,
	})
	if err != nil {
		return nil, err
	}
	return readNodes(t, opts, style)
}

func readNodes(t *table.Table, opts Options, style tableStyle) (*draft, error) {
	want := opts.NodeColumns
	if opts.LabelsFile != "" {
		want.Label = none
	}
	plan, err := planColumns(t, want, style)
	if err != nil {
		return nil, err
	}
	n := &nodeTable{columnPlan: plan, opts: opts, style: style, nodes: &draft{Report: Report{Remarks: t.Remarks}}}
	if err := inTurn(n.read, n.takeIDs, n.takeLabels, n.takeSplit, n.takeFeatures); err != nil {
		return nil, err
	}
	n.takeAttributes()
	if !style.quiet {
		n.describe()
	}
	return n.nodes, n.nodes.orderByRowNumber()
}

func (n *nodeTable) read() (err error) {
	var request table.Request
	for i, u := range n.uses {
		if n.readsNumbers(i) {
			request.Numbers = append(request.Numbers, i)
		} else if u != dropped {
			request.Keys = append(request.Keys, []int{i})
		}
	}
	if n.data, err = n.Read(request); err != nil {
		if bad, ok := errors.AsType[*table.CellError](err); ok && n.readsNumbers(bad.Column) {
			err = fmt.Errorf("%w; %s", err, notNumbersFix)
		}
		return err
	}
	if n.data.Rows == 0 {
		return errors.New("the file lists no nodes")
	}
	n.keys, n.numbers, n.nodes.Nodes = make([]*keyColumn, len(n.uses)), request.Numbers, n.data.Rows
	for group, columns := range request.Keys {
		n.keys[columns[0]] = newKeyColumn(n.data, group, n.Columns[columns[0]].Name)
	}
	return nil
}

const notNumbersFix = "correct it, or give the column to --category-columns, --attribute-columns or --drop-columns"

// takeAttributes keeps the text of categories too, so that results can be grouped by them.
func (n *nodeTable) takeAttributes() {
	kept := map[string]bool{}
	for i, u := range n.uses {
		if name := n.Columns[i].Name; (u == asAttribute || u == asCategory) && !kept[name] {
			kept[name] = true
			n.nodes.Attributes = append(n.nodes.Attributes, graph.Attribute{Name: name, Values: n.keys[i].Texts()})
		}
	}
}

// describe says what became of each column.
func (n *nodeTable) describe() {
	var parts []string
	for _, group := range []struct {
		what string
		use  use
	}{
		{"ids", asID}, {"labels", asLabel}, {"order of the classes", asClassIndex}, {"split", asSplit}, {"features", asFeature},
		{"a feature for each value", asCategory}, {"attributes only", asAttribute}, {"left out", dropped},
	} {
		var names []string
		for _, i := range n.with(group.use) {
			if !isBlank(n.Table, i) {
				names = append(names, n.Columns[i].Name)
			}
		}
		if len(names) > 0 {
			parts = append(parts, group.what+": "+abridge(names))
		} else if group.use == asID {
			parts = append(parts, "ids: row numbers")
		}
	}
	n.nodes.remark("The nodes' columns are %s.", strings.Join(parts, "; "))
}
