package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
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
	for _, step := range []func() error{n.read, n.takeIDs, n.takeLabels, n.takeSplit, n.takeFeatures} {
		if err := step(); err != nil {
			return nil, err
		}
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

func (n *nodeTable) takeIDs() error {
	if n.Doubtful && len(n.with(asID)) == 0 {
		return n.data.Errorf(0, "it is unclear whether this row is a node or the header that pandas writes; name the columns, or add a column of ids")
	}
	for _, i := range n.with(asID) {
		ids := n.keys[i]
		if err := ids.checkIDs(); err != nil {
			return err
		}
		firstRow := make([]int, len(ids.Values)) // counted from 1
		for row, code := range ids.Codes {
			if firstRow[code] > 0 {
				return ids.errorAt(row, "node %.40q is listed twice in column %.40q, the first time in %s", ids.Text(row), ids.name, n.data.Place(firstRow[code]-1))
			}
			firstRow[code] = row + 1
		}
		n.nodes.IDs, n.nodes.idColumn = ids.Texts(), ids.name
		if last := n.data.Rows - 1; n.style.isNode != nil && isFooter(n.nodes.IDs, n.style.isNode) {
			return ids.errorAt(last, "%.40q is the only id that is no number, and no edge names it; remove this row if it is a total", ids.Text(last))
		}
	}
	return nil
}

func isFooter(ids []string, isNode func(string) bool) bool {
	const beyondChance = 10
	last := len(ids) - 1
	return last >= beyondChance && slices.IndexFunc(ids, func(id string) bool { return !isDigits(id) }) == last && !isNode(ids[last])
}

func (n *nodeTable) takeLabels() error {
	if n.opts.LabelsFile != "" { // now, so that copies of them are kept out of the features
		return n.nodes.addLabels(n.opts)
	}
	if err := n.settleLabel(); err != nil {
		return err
	}
	for _, i := range n.with(asLabel) {
		labels := n.keys[i]
		if err := cmp.Or(labels.respell(), labels.refuse(func(name string) bool { return len(name) > spec.MaxIDBytes },
			"label %.40q is longer than the limit of %d bytes", spec.MaxIDBytes)); err != nil {
			return err
		}
		if err := n.nodes.setLabels(labels.Codes, labels.Values, n.opts); err != nil {
			return fmt.Errorf("column %.40q: %w", labels.name, err)
		}
	}
	return nil
}

// settleLabel chooses among the columns whose name suggests a label.
func (n *nodeTable) settleLabel() error {
	candidates := n.with(asLabelIfFit)
	if len(candidates) == 1 && len(n.opts.Classes) > 0 {
		n.uses[candidates[0]] = asLabel
		return nil
	}
	fit := slices.DeleteFunc(slices.Clone(candidates), func(i int) bool { return !n.holdsClasses(n.keys[i], len(candidates) > 1) })
	if others := slices.DeleteFunc(slices.Clone(fit), n.isCoordinate); len(others) > 0 {
		fit = others
	}
	if len(fit) > 1 {
		return fmt.Errorf("both %.40q and %.40q could be the label; give --label-column", n.keys[fit[0]].name, n.keys[fit[1]].name)
	}
	for _, i := range candidates {
		switch {
		case slices.Contains(fit, i):
			n.uses[i] = asLabel
		case n.isCoordinate(i) && len(n.opts.Features) == 0 && !n.style.featuresElsewhere:
			n.uses[i] = undecided
		default:
			if n.uses[i] = asAttribute; len(fit) == 0 && !n.style.textIsAttribute {
				n.nodes.remark("Column %.40q seems to hold names or measurements, not classes; --label-column overrides that.", n.keys[i].name)
			}
		}
	}
	return nil
}

// holdsClasses tells classes from names, which Gephi and GML call labels, and from measurements.
func (n *nodeTable) holdsClasses(k *keyColumn, hasRival bool) bool {
	const toyRows = 3
	switch values, rows := len(k.Values), len(k.Codes); {
	case values == 0, values == rows && (hasRival || n.style.textIsAttribute || rows > toyRows && !isDigits(k.Values[0])):
		return false
	case slices.ContainsFunc(k.Values, fraction.MatchString):
		return values < rows && k.repeats() && fold(k.name) == "label"
	default:
		return k.repeats() || fold(k.name) == "label" && 10*values < 9*rows
	}
}

// repeats reports whether the column has few enough values to be classes or categories, not names.
func (k *keyColumn) repeats() bool {
	const few = 10
	return len(k.Values) <= max(len(k.Codes)/2, few)
}

var roleWords = map[string]graph.Role{
	"train": graph.Train, "training": graph.Train,
	"val": graph.Validation, "valid": graph.Validation, "validation": graph.Validation, "dev": graph.Validation,
	"test": graph.Test, "testing": graph.Test,
	"none": graph.Unused, "unused": graph.Unused,
}

// takeSplit reads a column of roles, or a mask for each.
func (n *nodeTable) takeSplit() error {
	split := make(graph.Split, n.data.Rows)
	for _, i := range n.with(asSplit) {
		k := n.keys[i]
		mask := slices.IndexFunc(maskNames[:], func(v vocabulary) bool { return v.has(k.name) })
		roleOf := func(cell string) (role graph.Role, known bool) {
			if mask < 0 {
				role, known = roleWords[strings.ToLower(cell)]
			} else if x, ok := table.ParseNumber(cell); ok && (x == 0 || x == 1) {
				role, known = graph.Role(mask*int(x)), true
			}
			return role, known || table.IsMissing(cell)
		}
		if err := k.refuse(func(cell string) bool { _, known := roleOf(cell); return !known },
			"%.40q in column %.40q is no part of a split, which has train, val and test, or masks of 0 and 1; %s", k.name, notNumbersFix); err != nil {
			return err
		}
		for row := range split {
			if role, _ := roleOf(k.Text(row)); role != graph.Unused {
				if split[row] != graph.Unused && split[row] != role {
					return k.errorAt(row, "the node is in two parts of the split")
				}
				split[row] = role
			}
		}
	}
	if slices.Max(split) != graph.Unused {
		n.nodes.Split = split
	}
	return nil
}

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
		{"ids", asID}, {"labels", asLabel}, {"split", asSplit}, {"features", asFeature},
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
