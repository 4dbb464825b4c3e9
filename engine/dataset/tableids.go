package dataset

import (
	"fmt"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/sheet"
	"github.com/graphsiege/graphsiege/engine/table"
)

// guessID returns the column of ids, or none if they are row numbers.
func (p *columnPlan) guessID(style tableStyle) ([]int, error) {
	if named := p.free(idNames.in(p.Table)); len(named) > 0 {
		return named[:1], nil
	}
	first := slices.IndexFunc(p.Columns, hasCells)
	var fit []int
	for _, i := range p.with(undecided) {
		isTwin := func(j int) bool { return slices.Equal(p.Columns[i].Sample, p.Columns[j].Sample) }
		switch {
		case !p.couldHoldIDs(i, i == first, style):
		case foreignKey.MatchString(p.Columns[i].Name) && !slices.Contains(fit, first):
			return []int{i}, nil
		case len(fit) < 2 && !slices.ContainsFunc(fit, isTwin):
			fit = append(fit, i)
		}
	}
	switch {
	case len(fit) == 0:
		return nil, nil
	case len(fit) > 1 && isIndex(p.Table, fit[0]):
		return nil, fmt.Errorf("both column %d and %.40q could hold the ids; give --id-column", fit[0]+1, p.Columns[fit[1]].Name)
	case fit[0] != first && !p.vouchesForIDs(fit[0]) && style.isNode("0"):
		return nil, fmt.Errorf("the ids could be column %.40q or the row numbers; give --id-column, with none for row numbers", p.Columns[fit[0]].Name)
	default:
		return fit[:1], nil
	}
}

// vouchesForIDs reports whether more speaks for a column than that its numbers differ, as a rank's do.
func (p *columnPlan) vouchesForIDs(i int) bool {
	column := p.Columns[i]
	return !column.Numeric || isIndex(p.Table, i) || graph.AreIndices(column.Sample)
}

// couldHoldIDs reports whether a column's cells differ, and are mostly named by edges.
func (p *columnPlan) couldHoldIDs(i int, isFirst bool, style tableStyle) bool {
	column, named := p.Columns[i], 0
	for _, cell := range column.Sample {
		if style.isNode(sheet.Unescape(cell)) {
			named++
		}
	}
	rows, different := len(column.Sample), len(distinct(column))
	switch {
	case p.Named && labelNames.has(column.Name), different < rows-(rows+5)/10:
		return false
	case named > 0 && (named >= style.nodes || foreignKey.MatchString(column.Name) && different == rows):
		return true
	case isFirst: // many nodes may be without edges
		return 2*named > rows || named > 0 && different == rows && (!column.Numeric || countsRows(column))
	default:
		return 2*named > rows && (2*rows > table.SampleRows || 10*named >= 9*style.nodes)
	}
}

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
