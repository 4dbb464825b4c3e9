package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
	"unsafe"
)

// A slot says where a column's cells go.
type slot struct {
	group    int // of keys, or skipped or number
	position int // within the group's row
}

const (
	skipped = -1 - iota
	number
)

func newSlots(width int, request Request) []slot {
	slots := slices.Repeat([]slot{{group: skipped}}, width)
	for group, columns := range request.Keys {
		for position, column := range columns {
			slots[column] = slot{group, position}
		}
	}
	for _, column := range request.Numbers {
		slots[column].group = number
	}
	return slots
}

// A reader is the state that one goroutine keeps from block to block.
type reader struct{ dictionaries []dictionary }

// A sink turns cells into blocks. A row is begun, and then given every cell from left to right.
type sink struct {
	table *Table
	slots []slot
	*reader

	line   int
	widths []int // of the groups
	// work is the block so far. Its memory is reused, so that a block is allocated once, at its size.
	work   block
	blocks []*block // of the present batch
}

func newSink(t *Table, request Request, slots []slot, r *reader) *sink {
	s := &sink{table: t, slots: slots, reader: r, work: block{keys: make([][]int32, len(request.Keys))}}
	for _, columns := range request.Keys {
		s.widths = append(s.widths, len(columns))
	}
	return s
}

// endBlock moves the rows so far into blocks.
func (s *sink) endBlock() {
	w := &s.work
	b := &block{rows: w.rows, places: slices.Clone(w.places), reader: s.reader, numbers: w.numbers.clone(), marks: w.marks}
	for group, codes := range w.keys {
		s.dictionaries[group].flush(codes)
		b.keys, w.keys[group] = append(b.keys, slices.Clone(codes)), codes[:0]
	}
	w.rows, w.places, w.marks, s.blocks = 0, w.places[:0], decimalMarks{}, append(s.blocks, b)
	w.numbers.reset()
}

// countRows records rows on consecutive lines.
func (s *sink) countRows(line, count int) {
	w := &s.work
	if w.rows == 0 || line != s.line+1 {
		w.places = append(w.places, place{w.rows, line})
	}
	s.line, w.rows = line+count-1, w.rows+count
}

func (s *sink) beginRow(line int) {
	s.countRows(line, 1)
	w := &s.work
	for group, width := range s.widths {
		w.keys[group] = slices.Grow(w.keys[group], width)[:w.rows*width]
	}
}

// cell returns where in its group's codes a cell of the present row lies.
func (s *sink) cell(at slot) int { return (s.work.rows-1)*s.widths[at.group] + at.position }

// text takes a cell, of which it keeps no reference.
func (s *sink) text(column int, cell []byte) error {
	switch at := s.slots[column]; {
	case at.group >= 0:
		if code, direct := directCode(cell); direct {
			s.work.keys[at.group][s.cell(at)] = code
		} else if utf8.Valid(cell) {
			s.dictionaries[at.group].encode(s.work.keys[at.group], s.cell(at), cell)
		} else {
			return s.errorf(column, "has %.40q, which is not UTF-8; save the file as UTF-8", cell)
		}
	case at.group == number && len(cell) == 1 && cell[0]-'0' <= 9:
		s.work.numbers.add(float32(cell[0] - '0'))
	case at.group == number:
		return s.parse(column, unsafe.String(unsafe.SliceData(cell), len(cell)))
	}
	return nil
}

func (s *sink) parse(column int, cell string) error {
	x, ok := ParseNumber(cell)
	switch {
	case ok:
		s.work.marks.note(cell, s.line)
	case IsMissing(cell):
		x = math.NaN()
	default:
		return s.errorf(column, "has %.40q among numbers", cell)
	}
	return s.number(column, x)
}

// number takes a cell that is a number already. NaN is a missing value.
func (s *sink) number(column int, x float64) error {
	switch group := s.slots[column].group; {
	case group == skipped:
	case group == number && math.Abs(x) > math.MaxFloat32:
		return s.errorf(column, "has %g, which does not fit a float32", x)
	case group == number:
		s.work.numbers.add(float32(x))
	case math.IsNaN(x):
		return s.text(column, nil)
	default:
		return s.text(column, []byte(formatNumber(x)))
	}
	return nil
}

// integer takes a cell that is a whole number already.
func (s *sink) integer(column int, n int64) error {
	switch at := s.slots[column]; {
	case at.group < 0:
		return s.number(column, float64(n))
	case n >= 0 && n < directLimit:
		s.work.keys[at.group][s.cell(at)] = int32(n)
		return nil
	default:
		var digits [20]byte
		return s.text(column, strconv.AppendInt(digits[:0], n, 10))
	}
}

// A CellError says that a cell does not suit the way in which its column is read.
type CellError struct {
	Column int
	text   string
}

func (e *CellError) Error() string { return e.text }

func (s *sink) errorf(column int, format string, args ...any) error {
	name := s.table.Columns[column].Name
	return &CellError{column, fmt.Sprintf("%s %d: column %.40q %s", s.table.unit, s.line, name, fmt.Sprintf(format, args...))}
}
