package table

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"
)

// blanks is the delimiter of a table whose cells are parted by any run of spaces and tabs.
const blanks = ' '

// A scanner cuts text into rows and cells. It stands in for encoding/csv, which knows no runs of
// blanks, takes a bare CR for text, and is several times slower.
type scanner struct {
	delimiter byte
	ends      [256]bool // the bytes that end a cell without quotes

	data     []byte
	at, line int // of the next row

	// The last row. Its cells are trimmed, and valid until the next.
	rowLine int
	raw     []byte
	comment bool // and so without cells
	cells   [][]byte
}

var errOpenQuote = errors.New("a quote is never closed")

func newScanner(delimiter byte, data []byte, line int) *scanner {
	s := &scanner{delimiter: delimiter, data: data, line: line}
	s.ends['\n'], s.ends['\r'], s.ends[delimiter] = true, true, true
	if delimiter == blanks {
		s.ends['\t'] = true
	}
	return s
}

func (s *scanner) more() bool { return s.at < len(s.data) }

// next reads a row, which may be empty. After an error, it goes on with the following line.
func (s *scanner) next() (err error) {
	start := s.at
	s.rowLine, s.cells = s.line, s.cells[:0]
	s.skipSpaces()
	if s.comment = s.more() && s.data[s.at] < '0' && commentMark(s.data[s.at:]) > 0; s.comment {
		s.skipToLineEnd()
	} else if err = s.readCells(); err != nil {
		s.at, s.line = start, s.rowLine
		s.skipToLineEnd()
		err = fmt.Errorf("line %d: %w", s.rowLine, err)
	}
	s.raw = s.data[start:s.at]
	if s.more() {
		if s.at++; s.data[s.at-1] == '\r' && s.more() && s.data[s.at] == '\n' {
			s.at++
		}
		s.line++
	}
	return err
}

// commentMark returns the length of the mark that makes a line a comment, or 0.
func commentMark(line []byte) int {
	switch {
	case line[0] == '#' && SpreadsheetError.Match(line):
		return 0
	case line[0] == '#' || line[0] == '%':
		return 1
	case bytes.HasPrefix(line, []byte("//")):
		return 2
	default:
		return 0
	}
}

func (s *scanner) skipSpaces() {
	for s.more() && (s.data[s.at] == ' ' || s.data[s.at] == '\t' && s.delimiter != '\t') {
		s.at++
	}
}

func (s *scanner) skipToLineEnd() {
	for !s.atLineEnd() {
		s.at++
	}
}

func (s *scanner) atLineEnd() bool { return !s.more() || s.data[s.at] == '\n' || s.data[s.at] == '\r' }

func (s *scanner) readCells() error {
	for {
		var cell []byte
		switch start := s.at; {
		case s.more() && s.data[start] == '"':
			var err error
			if cell, err = s.readQuoted(); err != nil {
				return err
			}
		case s.delimiter == blanks && len(s.cells) >= 2 && s.more() && s.data[start] == '{':
			s.skipToLineEnd() // NetworkX ends an edge with a dictionary
			cell = s.data[start:s.at]
		default:
			data, end := s.data, start
			for end < len(data) && !s.ends[data[end]] {
				end++
			}
			cell, s.at = data[start:end], end
		}
		if n := len(cell); n > 0 && (cell[0]-'!' >= utf8.RuneSelf-'!' || cell[n-1]-'!' >= utf8.RuneSelf-'!') {
			cell = bytes.TrimSpace(cell)
		}
		if s.cells = append(s.cells, cell); s.atLineEnd() {
			return nil
		}
		if len(s.cells) == MaxColumns {
			return fmt.Errorf("the row has more than %d cells, which is the limit", MaxColumns)
		}
		s.at++
		if s.skipSpaces(); s.delimiter == blanks && s.atLineEnd() {
			return nil
		}
	}
}

func (s *scanner) readQuoted() ([]byte, error) {
	start, doubled := s.at+1, false
	for s.at = start; ; s.at, doubled = s.at+1, true {
		quote := bytes.IndexByte(s.data[s.at:], '"')
		if quote < 0 {
			return nil, errOpenQuote
		}
		if s.at += quote + 1; !s.more() || s.data[s.at] != '"' {
			break
		}
	}
	cell := s.data[start : s.at-1]
	s.line += countLines(cell)
	if s.delimiter != blanks {
		s.skipSpaces()
	}
	if s.more() && !s.ends[s.data[s.at]] {
		return nil, fmt.Errorf("text follows the closing quote of %.40q", cell)
	}
	if doubled {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return cell, nil
}

// countLines counts the ends of lines: LF, CRLF and CR.
func countLines(text []byte) int {
	lines := bytes.Count(text, []byte{'\n'})
	for {
		i := bytes.IndexByte(text, '\r')
		if i < 0 {
			return lines
		}
		if text = text[i+1:]; len(text) == 0 || text[0] != '\n' {
			lines++
		}
	}
}
