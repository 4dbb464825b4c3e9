package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/graphsiege/graphsiege/engine/internal/unpack"
)

// A leaf is one of Parquet's columns. A list of numbers whose length never changes is as many
// columns of the table; any other list is one, of text.
type leaf struct {
	name          string
	decode        func(parquet.Value) typedCell // nil if the physical type says it all
	list          bool
	first, spread int // the table's first column, and for a list of numbers its length
}

type parquetTable struct {
	Table
	leaves []leaf
	index  *rangeIndex // the first column, if not nil
	// text is charged for each cell, since a dictionary repeats a long one at no cost to the file.
	text *unpack.Budget
}

// OpenParquet opens a Parquet file. The data must stay until the table is read.
func OpenParquet(data []byte) (_ *Table, err error) {
	defer recoverDamage(&err)
	file, err := OpenParquetFile(data)
	if err != nil {
		return nil, err
	}
	t := &parquetTable{Table: Table{unit: "row"}, text: unpack.NewBudget(int64(len(data)), unpackRatio), index: findRangeIndex(file)}
	for _, path := range file.Schema().Columns() {
		column, _ := file.Schema().Lookup(path...)
		l := leaf{name: strings.Join(path, "."), decode: decoderFor(column.Node.Type()), list: column.MaxRepetitionLevel > 0}
		if l.list {
			l.name = path[0]
		}
		t.leaves = append(t.leaves, l)
	}
	if err := t.sample(file); err != nil {
		return nil, err
	}
	t.batches = func(yield func(batch, error) bool) {
		before := 0
		for _, group := range file.RowGroups() {
			first := before + 1
			if !yield(func(s *sink) error { return t.readGroup(group, first, s) }, nil) {
				return
			}
			before += int(group.NumRows())
		}
	}
	return &t.Table, nil
}

// recoverDamage is needed because the library panics on some files that contradict themselves.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = parquetDamage(fmt.Errorf("%v", cause))
	}
}

func parquetDamage(cause error) error {
	return fmt.Errorf("the Parquet file is damaged or truncated: %.200s", strings.Join(strings.Fields(cause.Error()), " "))
}

const rowsAtOnce = 256

// eachRow calls visit on up to limit rows of a group.
func (t *parquetTable) eachRow(group parquet.RowGroup, limit int64, visit func(parquet.Row) error) error {
	rows := group.Rows()
	defer rows.Close()
	buffer := make([]parquet.Row, rowsAtOnce)
	for left := min(limit, group.NumRows()); left > 0; {
		n, err := rows.ReadRows(buffer[:min(left, int64(len(buffer)))])
		if n == 0 || err != nil && !errors.Is(err, io.EOF) {
			return parquetDamage(errors.Join(err, errors.New("rows are missing")))
		}
		if err := t.text.Reserve(textBytes(buffer[:n]), 1); err != nil {
			return err
		}
		for _, row := range buffer[:n] {
			if err := visit(row); err != nil {
				return err
			}
		}
		left -= int64(n)
	}
	return nil
}

func textBytes(rows []parquet.Row) (total int) {
	for _, row := range rows {
		for i := range row {
			if row[i].Kind() == parquet.ByteArray {
				total += len(row[i].ByteArray())
			}
		}
	}
	return total
}

// sample finds the columns.
func (t *parquetTable) sample(file *parquet.File) error {
	var rows []parquet.Row
	for _, group := range file.RowGroups() {
		err := t.eachRow(group, int64(SampleRows-len(rows)), func(row parquet.Row) error {
			rows = append(rows, row.Clone())
			return nil
		})
		if err != nil {
			return err
		}
	}
	cells := make([][]string, len(rows))
	var names []string
	if t.index != nil {
		names = append(names, t.index.Name)
		for r := range cells {
			cells[r] = append(cells[r], fmt.Sprint(t.index.at(r)))
		}
	}
	for i := range t.leaves {
		l := &t.leaves[i]
		lists := make([][]parquet.Value, len(rows))
		for r := range rows {
			lists[r], rows[r] = cutColumn(rows[r])
		}
		if l.first = len(names); l.list {
			l.spread = l.commonLength(lists)
		}
		if len(names)+l.spread > MaxColumns {
			return fmt.Errorf("the table has more than %d columns, which is the limit", MaxColumns)
		}
		if l.spread == 0 {
			names = append(names, l.name)
		}
		for k := range l.spread {
			names = append(names, fmt.Sprintf("%s[%d]", l.name, k))
		}
		for r, values := range lists {
			if l.spread == 0 {
				cells[r] = append(cells[r], l.whole(values).String())
			}
			for _, value := range values[:l.spread] {
				cells[r] = append(cells[r], l.cell(value).String())
			}
		}
	}
	if len(names) == 0 {
		return errors.New("the table has no columns")
	}
	t.describe(len(names), names, cells)
	return nil
}

// cutColumn parts the values of a row's first leaf from the rest.
func cutColumn(row parquet.Row) (values []parquet.Value, rest parquet.Row) {
	n := 1
	for n < len(row) && row[n].Column() == row[0].Column() {
		n++
	}
	return row[:n], row[n:]
}

// commonLength returns 0 unless the lists are of numbers, and equally long.
func (l *leaf) commonLength(lists [][]parquet.Value) int {
	if len(lists) == 0 || slices.ContainsFunc(lists, func(list []parquet.Value) bool {
		return len(list) != len(lists[0]) || l.cell(list[0]).kind == textCell
	}) {
		return 0
	}
	return len(lists[0])
}

func (l *leaf) cell(value parquet.Value) typedCell {
	if value.IsNull() {
		return typedCell{kind: textCell}
	}
	if l.decode == nil {
		return physical(value)
	}
	return l.decode(value)
}

// whole makes one cell of all the values.
func (l *leaf) whole(values []parquet.Value) typedCell {
	if !l.list || len(values) == 1 && values[0].IsNull() {
		return l.cell(values[0])
	}
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = l.cell(value).String()
	}
	return typedCell{kind: textCell, text: []byte("[" + strings.Join(items, ", ") + "]")}
}

func (t *parquetTable) readGroup(group parquet.RowGroup, number int, s *sink) (err error) {
	defer recoverDamage(&err)
	return t.eachRow(group, math.MaxInt64, func(row parquet.Row) error {
		const cellsPerBlock = 1 << 16 // a row group can be the whole file
		if s.work.rows*len(t.Columns) >= cellsPerBlock {
			s.endBlock()
		}
		if s.beginRow(number); t.index != nil {
			if err := s.integer(0, t.index.at(number-1)); err != nil {
				return err
			}
		}
		number++
		for i := range t.leaves {
			var values []parquet.Value
			values, row = cutColumn(row)
			if err := t.leaves[i].put(s, values); err != nil {
				return err
			}
		}
		return nil
	})
}

func (l *leaf) put(s *sink, values []parquet.Value) error {
	switch {
	case l.list && l.spread == 0:
		return l.whole(values).put(s, l.first)
	case l.list && len(values) != l.spread:
		return s.errorf(l.first, "begins a list of %d values, where the first rows have %d", len(values), l.spread)
	}
	for i := range values {
		var err error
		switch v, column := &values[i], l.first+i; { // the common types skip the detour through a cell
		case l.decode == nil && v.Kind() == parquet.Int64:
			err = s.integer(column, v.Int64())
		case l.decode == nil && v.Kind() == parquet.Double:
			err = s.number(column, v.Double())
		case l.decode == nil && v.Kind() == parquet.Float:
			err = s.number(column, float64(v.Float()))
		default:
			err = l.cell(*v).put(s, column)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c typedCell) put(s *sink, column int) error {
	switch c.kind {
	case integerCell:
		return s.integer(column, c.integer)
	case numberCell:
		return s.number(column, c.number)
	default:
		return s.text(column, bytes.TrimSpace(c.text))
	}
}
