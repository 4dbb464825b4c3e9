package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// These say that a file cannot be a table in text.
var (
	ErrNotText = errors.New("this is not UTF-8 text")
	ErrNoRows  = errors.New("the file has no rows")
)

// A textTable reads the rows of delimited text.
type textTable struct {
	Table
	chunks *chunker
	// header is its line, which files that were joined have again. One that is a comment or has
	// only numbers is left out.
	header   []byte
	comments bool // a line that begins like a comment cannot be a row
}

// OpenText opens a table in UTF-8 whose cells are parted by tabs, semicolons, commas, bars or blanks.
func OpenText(r io.Reader, hints Hints) (*Table, error) {
	c := &chunker{r: r, line: hints.LinesBefore + 1}
	d, err := sniffStream(c)
	if err != nil {
		return nil, err
	}
	if len(d.rows) == 0 {
		return nil, ErrNoRows
	}
	o := d.open(hints)
	t := &textTable{Table: Table{Doubtful: o.doubtful, Remarks: o.remarks(), unit: "line", delimiter: d.delimiter}, chunks: c}
	t.batches = t.eachChunk
	var names []string
	if o.header != nil {
		if !utf8.ValidString(o.header.raw) {
			return nil, fmt.Errorf("line %d: the header is not UTF-8; save the file as UTF-8", o.header.line)
		}
		if names = o.header.cells; !o.header.comment && !IsNumber(names[0]) {
			t.header = []byte(o.header.raw)
		}
	}
	t.describe(d.width, names, d.sample(o.data, o.header))
	t.comments = t.Columns[0].Numeric
	t.skipOpening(o)
	return &t.Table, nil
}

// sniffStream reads until it has enough rows to judge by, however wide they are.
func sniffStream(c *chunker) (dialect, error) {
	for size := chunkBytes / 4; ; size *= 4 {
		if err := c.fill(size); err != nil {
			return dialect{}, err
		}
		head := c.pending
		if bytes.IndexByte(head, 0) >= 0 {
			return dialect{}, ErrNotText
		}
		if !c.atEnd {
			head = head[:wholeLines(head)]
		}
		const enoughRows, enoughBytes = 2 * mostTitles, 4 << 20
		d := sniff(head, c.line)
		switch {
		case c.atEnd, len(d.rows) >= enoughRows, len(d.rows) > 1 && size >= enoughBytes:
			return d, nil
		case size >= maxRowBytes:
			return d, fmt.Errorf("the first %d MiB hold no two rows", size>>20)
		}
	}
}

// skipOpening moves on to the data. Comments just above a table without a header may be its first
// rows, so they are left for readRows to judge.
func (t *textTable) skipOpening(o opening) {
	last := o.header
	if n := len(o.titles); n > 0 && (last == nil || last.line < o.titles[n-1].line) {
		last = &o.titles[n-1]
	}
	if last == nil {
		return
	}
	s := newScanner(t.delimiter, t.chunks.pending[last.start:], last.line)
	_ = s.next() // a title need not be a sound row
	t.chunks.pending, t.chunks.line = s.data[s.at:], s.line
}

func (t *textTable) eachChunk(yield func(batch, error) bool) {
	for {
		rows, line, err := t.chunks.next(t.delimiter)
		if err == nil && len(rows) == 0 {
			return
		}
		read := func(s *sink) error {
			defer t.chunks.release(rows)
			return t.readRows(newScanner(t.delimiter, rows, line), s)
		}
		if !yield(read, err) {
			return
		}
	}
}

func (t *textTable) readRows(rows *scanner, s *sink) error {
	width, pairs := len(t.Columns), s.readsPairs() && t.Columns[0].Numeric
	for rows.more() {
		if pairs {
			s.readPairs(rows)
		}
		if err := rows.next(); err != nil {
			return err
		}
		switch cells := rows.cells; {
		case rows.comment && !t.comments && t.couldBeRow(rows.raw):
			return fmt.Errorf("line %d: %.60q could be a comment or a row; put a space after the mark, or quotes around the cell", rows.rowLine, rows.raw)
		case filled(cells) == 0, bytes.Equal(rows.raw, t.header):
		case !fits(cells, width):
			return fmt.Errorf("line %d: the table has %d columns, but this row has %d: %.60q", rows.rowLine, width, len(cells), rows.raw)
		default:
			s.beginRow(rows.rowLine)
			for column, cell := range cells[:width] {
				if err := s.text(column, cell); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// couldBeRow catches ids such as hashtags, whose rows would otherwise vanish.
func (t *textTable) couldBeRow(comment []byte) bool {
	comment = bytes.TrimLeft(comment, " \t")
	text := bytes.TrimLeft(comment, "#%/")
	return len(text) > 0 && text[0] != ' ' && len(uncomment(comment, t.delimiter)) == len(t.Columns)
}
