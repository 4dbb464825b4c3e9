package dataset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/table"
)

func (n *nodeTable) takeLabels() error {
	if n.opts.LabelsFile != "" { // now, so that copies of them are kept out of the features
		return n.nodes.addLabels(n.opts)
	}
	if err := cmp.Or(n.readClassOrder(), n.settleLabel()); err != nil {
		return err
	}
	for _, i := range n.with(asLabel) {
		labels := n.keys[i]
		if err := cmp.Or(labels.respell(), labels.refuse(func(name string) bool { return len(name) > spec.MaxIDBytes },
			"label %.40q is longer than the limit of %d bytes", spec.MaxIDBytes)); err != nil {
			return err
		}
		if len(n.opts.Classes) == 0 && len(labels.Values) <= spec.MaxClasses {
			if err := labels.refuseLookalikes("list both with --classes"); err != nil {
				return err
			}
		}
		if err := n.nodes.setLabels(labels.Codes, labels.Values, n.opts); err != nil {
			return fmt.Errorf("column %.40q: %w", labels.name, err)
		}
	}
	return nil
}

// classIndexColumn numbers each node's class, where the order does not follow from the names.
const classIndexColumn = "label_index"

// readClassOrder does what --classes would, unless that was given.
func (n *nodeTable) readClassOrder() error {
	candidates, indexes := n.with(asLabelIfFit), n.with(asClassIndex)
	if len(indexes) != 1 || len(candidates) != 1 || len(n.opts.Classes) > 0 {
		for _, i := range indexes {
			n.uses[i] = asAttribute
		}
		return nil
	}
	labels, index, find := n.keys[candidates[0]], n.keys[indexes[0]], finder(spec.MaxClasses, nil)
	order := make([]string, spec.MaxClasses)
	for row := range labels.Codes {
		class, numbered := find(index.Text(row))
		if name := graph.Respell(labels.Text(row)); numbered && order[class] == "" {
			order[class] = name
		} else if numbered && order[class] != name || !numbered && !table.IsMissing(name) && name != "-1" {
			return index.errorAt(row, "column %.40q does not number the classes from 0; correct it, or give it to --drop-columns", index.name)
		}
	}
	n.opts.Classes = slices.DeleteFunc(order, func(name string) bool { return name == "" })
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
	case slices.ContainsFunc(k.Values, isFraction):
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
