package table

import (
	"bytes"
	"fmt"
)

// Records collects a table from a format in which each row names its own cells.
type Records struct {
	names    []string
	defaults []string
	columns  map[string]int
	rows     []record
	cells    []recordCell
	lastRow  []int // by column: the last row that has it, counted from 1
}

type record struct{ line, firstCell int }

type recordCell struct {
	column int
	text   string
}

// Declare adds a column, if it is new, and sets its text for the rows that lack it.
func (r *Records) Declare(name, text string) { r.defaults[r.column(name)] = text }

func (r *Records) column(name string) int {
	column, known := r.columns[name]
	if !known {
		if r.columns == nil {
			r.columns = map[string]int{}
		}
		column = len(r.names)
		r.columns[name] = column
		r.names, r.defaults, r.lastRow = append(r.names, name), append(r.defaults, ""), append(r.lastRow, 0)
	}
	return column
}

// Begin starts a row that lies at the given line of its file.
func (r *Records) Begin(line int) { r.rows = append(r.rows, record{line, len(r.cells)}) }

// Set gives the present row a cell, unless it has one of that name.
func (r *Records) Set(name, text string) error {
	column := r.column(name)
	if r.lastRow[column] == len(r.rows) {
		return fmt.Errorf("line %d: %.40q is given twice", r.rows[len(r.rows)-1].line, name)
	}
	r.lastRow[column], r.cells = len(r.rows), append(r.cells, recordCell{column, text})
	return nil
}

// Table returns the records as a table, unless that would be almost all empty cells.
func (r *Records) Table() (*Table, error) {
	const allowance, perCell = 1 << 24, 256
	if len(r.names) > MaxColumns || len(r.names)*len(r.rows) > allowance+perCell*len(r.cells) {
		return nil, fmt.Errorf("%d different attributes, which few of the %d elements have, are over the limit", len(r.names), len(r.rows))
	}
	t := &Table{unit: "line"}
	sample := make([][]string, min(len(r.rows), SampleRows))
	for i := range sample {
		sample[i] = r.row(nil, i)
	}
	t.describe(len(r.names), r.names, sample)
	t.batches = func(yield func(batch, error) bool) { yield(r.readRows, nil) }
	return t, nil
}

func (r *Records) row(dst []string, i int) []string {
	end := len(r.cells)
	if i+1 < len(r.rows) {
		end = r.rows[i+1].firstCell
	}
	dst = append(dst[:0], r.defaults...)
	for _, cell := range r.cells[r.rows[i].firstCell:end] {
		dst[cell.column] = cell.text
	}
	return dst
}

func (r *Records) readRows(s *sink) error {
	var cells []string
	var text []byte
	for i, row := range r.rows {
		s.beginRow(row.line)
		cells = r.row(cells, i)
		for column, cell := range cells {
			text = append(text[:0], cell...)
			if err := s.text(column, bytes.TrimSpace(text)); err != nil {
				return err
			}
		}
	}
	return nil
}
