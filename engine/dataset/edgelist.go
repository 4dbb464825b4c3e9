package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/table"
)

// An edgeList is the edges of a draft whose nodes are, so far, only those that the edges name.
type edgeList struct {
	*keyColumn // two codes a row
	// weightless lists the rows of weight 0, in order. They stay for now, to keep the rows' places.
	weightless []int
	// doubtful says that the first row may be a header.
	doubtful bool
}

func readEdgeList(in *input, opts Options) (*draft, error) {
	t, err := openTable(in, table.Hints{Header: opts.Header, IsName: nameTest(sourceNames, targetNames, weightNames, idNames, opts.Ends)})
	if err != nil {
		return nil, err
	}
	ends, err := findEnds(t, opts.Ends)
	if err != nil {
		return nil, err
	}
	weight := slices.DeleteFunc(weightNames.in(t), func(i int) bool { return slices.Contains(ends, i) })
	weight = weight[:min(len(weight), 1)]

	d := &draft{Report: Report{Remarks: t.Remarks}, tookEdgeColumns: true}
	var unread []string
	for i, column := range t.Columns {
		if !slices.Contains(ends, i) && !slices.Contains(weight, i) && !isBlank(t, i) {
			unread = append(unread, column.Name)
		}
	}
	if len(unread) > 0 || t.Named && !sourceNames.has(t.Columns[ends[0]].Name) && !idNames.has(t.Columns[ends[0]].Name) {
		d.remark("Edges join the columns %.40q and %.40q.", t.Columns[ends[0]].Name, t.Columns[ends[1]].Name)
	}
	if len(unread) > 0 {
		d.remark("Left out of the edge list: %s.", abridge(unread))
	}
	return d, d.readEdges(t, ends, weight)
}

// findEnds returns the two columns of nodes.
func findEnds(t *table.Table, given []string) ([]int, error) {
	if len(given) > 0 {
		if len(given) != 2 {
			return nil, errors.New("--edge-columns takes two columns")
		}
		source, sourceErr := findColumn(t, "edge-columns", given[0])
		target, targetErr := findColumn(t, "edge-columns", given[1])
		if err := cmp.Or(sourceErr, targetErr); err != nil || source != target {
			return []int{source, target}, err
		}
		return nil, errors.New("--edge-columns names one column twice")
	}
	sources, targets := sourceNames.in(t), targetNames.in(t)
	if len(sources) > 0 && len(targets) > 0 {
		return []int{sources[0], targets[0]}, nil
	}

	var columns []int
	for i := range t.Columns {
		if !isBlank(t, i) {
			columns = append(columns, i)
		}
	}
	if len(columns) > 2 && t.Named && indexNames.has(t.Columns[columns[0]].Name) {
		columns = columns[1:]
	}
	const widestUnnamed = 4 // two nodes, a weight and a time
	switch {
	case len(columns) < 2:
		return nil, errors.New("this is in no known format: an edge list has two columns or more, and this has one")
	case len(columns) > widestUnnamed, t.Named && weightNames.has(t.Columns[columns[1]].Name), len(columns) > 2 && countsRows(t.Columns[columns[0]]),
		t.Named && idNames.has(t.Columns[columns[0]].Name) && (len(columns) > 2 || labelNames.has(t.Columns[columns[1]].Name)):
		return nil, fmt.Errorf("it is unclear which of the columns %s are an edge's nodes; give --edge-columns or, if this is a node table, give it with --nodes", listColumns(t))
	default:
		return columns[:2], nil
	}
}

// countsRows reports whether a column begins 0, 1, 2 or 1, 2, 3, for longer than a toy graph would.
func countsRows(column table.Column) bool {
	const beyondChance = 10
	for i := 1; i < len(column.Sample); i++ {
		previous, _ := table.ParseNumber(column.Sample[i-1])
		if x, _ := table.ParseNumber(column.Sample[i]); x != previous+1 {
			return false
		}
	}
	return len(column.Sample) >= beyondChance
}

// readEdges gives d the edges of a table, and the nodes that they name. Weight holds a column or none.
func (d *draft) readEdges(t *table.Table, ends, weight []int) error {
	data, err := t.Read(table.Request{Keys: [][]int{ends}, Numbers: weight})
	if err != nil {
		return err
	}
	edges := &edgeList{keyColumn: newKeyColumn(data, 0, ""), doubtful: t.Doubtful}
	if err := edges.checkIDs(); err != nil {
		return err
	}
	if len(weight) > 0 {
		for row, weights := range data.Numbers() {
			if w := float64(weights[0]); !math.IsNaN(w) && !d.keepsEdge(w) {
				edges.weightless = append(edges.weightless, row)
			}
		}
	}
	d.listed, d.Nodes, d.IDs = edges, len(edges.Values), edges.Values
	return nil
}

// arcs returns the rows that are edges, from the given one on. It uses e up.
func (e *edgeList) arcs(firstRow int) []int32 {
	arcs := e.Codes[2*firstRow:][:0]
	for _, end := range append(e.weightless, e.data.Rows) {
		if end >= firstRow {
			arcs, firstRow = append(arcs, e.Codes[2*firstRow:2*end]...), end+1
		}
	}
	return arcs
}

// checkAlone looks for rows that are no edges, when no list of nodes is there to show them up.
func (e *edgeList) checkAlone(report *Report) error {
	if len(e.Codes) == 0 {
		return errors.New("the file lists no edges")
	}
	if first := e.Codes[:2]; e.doubtful && !slices.ContainsFunc(e.Codes[2:], func(code int32) bool { return slices.Contains(first, code) }) {
		return e.errorAt(0, "it is unclear whether %.40q and %.40q are nodes or name the columns; give --edge-header on or off", e.Text(0), e.Text(1))
	}
	words := 0
	for _, id := range e.Values {
		if !isDigits(id) {
			words++
		}
	}
	const rare = 20
	numbers := len(e.Values) - words
	if words == 0 || numbers <= words {
		return nil
	}
	report.remark("Most ids are whole numbers, but %d of the %d are not.", words, len(e.Values))
	return e.refuse(func(id string) bool { return !isDigits(id) && (rare*words <= numbers || table.IsMissing(id)) },
		"%.40q is not a whole number, as nearly all other ids are; if it is a node, list the nodes with --nodes")
}
