package dataset

import (
	"bytes"
	"errors"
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
	if bytes.HasPrefix(head(in.text(), 8), []byte("% bip")) {
		return nil, errors.New("line 1: KONECT numbers each side of a bipartite graph from 1, so two nodes share an id; give the sides different ids, and remove this line")
	}
	telling := slices.DeleteFunc(slices.Concat(sourceNames, targetNames, weightNames, idNames), idLikeNames.has)
	t, err := openTable(in, table.Hints{Header: opts.Header, IsName: nameTest(telling, opts.Ends)})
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
func (d *draft) checkAlone() error {
	e := d.listed
	if len(e.Codes) == 0 {
		return errors.New("the file lists no edges")
	}
	if err := d.settleFirstRow(); err != nil {
		return err
	}
	words := 0
	for _, id := range e.Values {
		if !isDigits(id) {
			words++
		}
	}
	const rare = 20
	numbers := len(e.Values) - words
	if words == 0 {
		return nil
	}
	if numbers <= words { // NA is also Namibia
		if missing := e.refuse(table.IsMissing, "%q"); missing != nil {
			d.remark("Read as a node, not as a missing value: %v.", missing)
		}
		return nil
	}
	d.remark("Most ids are whole numbers, but %d of the %d are not.", words, len(e.Values))
	return e.refuse(func(id string) bool { return !isDigits(id) && (rare*words <= numbers || table.IsMissing(id)) },
		"%.40q is not a whole number, as nearly all other ids are; if it is a node, list the nodes with --nodes")
}

// settleFirstRow takes a row that may be a header for an edge if other edges name its nodes.
func (d *draft) settleFirstRow() error {
	e := d.listed
	first := e.Codes[:2]
	const toyRows = 10
	switch numbers := isDigits(e.Text(0)); {
	case !e.doubtful, numbers && e.data.Rows < toyRows:
	case !slices.ContainsFunc(e.Codes[2:], func(code int32) bool { return slices.Contains(first, code) }):
		return e.errorAt(0, "it is unclear whether %.40q and %.40q are nodes or name the columns; give --edge-header on or off", e.Text(0), e.Text(1))
	case numbers && !slices.Contains(first, e.Codes[2]):
		d.remark("Read the first row, 0 and 1, as an edge; if it is the header of pandas, give --edge-header on.")
	}
	return nil
}
