package table

import (
	"regexp"
	"slices"
	"strings"
)

// A row is one of the first rows of a text, as some delimiter cuts it.
type row struct {
	start, line int
	raw         string
	cells       []string
	comment     bool
}

// filled counts the cells up to the last that is not empty.
func filled[Cell string | []byte](cells []Cell) int {
	count := len(cells)
	for count > 0 && len(cells[count-1]) == 0 {
		count--
	}
	return count
}

// A dialect is a delimiter, and how well it suits the first rows.
type dialect struct {
	delimiter byte
	width     int   // the most common number of cells
	votes     int   // the rows of that width
	rows      []row // without empty rows and comments
	comments  []row
}

// sniff chooses the delimiter that cuts most rows alike. It prefers any other to blanks, since
// cells may hold spaces.
func sniff(head []byte, line int) dialect {
	var best, commas dialect
	for _, delimiter := range []byte{'\t', ';', ',', '|', blanks} {
		d := tryDelimiter(head, line, delimiter)
		if delimiter == ',' {
			commas = d
		}
		mixesTabsAndSpaces := best.delimiter == '\t' && best.width == d.width
		if d.plausible() && d.votes > best.votes && (delimiter != blanks || 2*best.votes <= len(best.rows) || mixesTabsAndSpaces) {
			best = d
		}
	}
	if best.votes == 0 {
		commas.width = 1
		return commas
	}
	used := 0 // a delimiter at the end of each row adds no column
	for _, r := range best.rows {
		if len(r.cells) == best.width {
			used = max(used, filled(r.cells))
		}
	}
	best.width = used
	return best
}

func tryDelimiter(head []byte, line int, delimiter byte) dialect {
	d := dialect{delimiter: delimiter}
	votes := map[int]int{}
	for s := newScanner(delimiter, head, line); s.more() && len(d.rows) < SampleRows; {
		r := row{start: s.at}
		err := s.next()
		r.line, r.raw = s.rowLine, string(s.raw)
		switch {
		case s.comment && len(d.rows) < mostTitles:
			r.comment = true
			d.comments = append(d.comments[max(0, len(d.comments)-mostTitles):], r)
			continue
		case err != nil:
			r.cells = []string{r.raw}
		case filled(s.cells) == 0:
			continue
		default:
			r.cells = toStrings(s.cells)
		}
		d.rows = append(d.rows, r)
		if width := len(r.cells); width > 1 {
			if votes[width]++; votes[width] > d.votes {
				d.width, d.votes = width, votes[width]
			}
		}
	}
	return d
}

func toStrings(cells [][]byte) []string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = string(cell)
	}
	return texts
}

var numbersWithSpaces = regexp.MustCompile(`^[-+.\deE]+ [-+.\deE ]+$`)

// plausible rejects a delimiter that only titles have, and a comma that is a decimal mark.
func (d dialect) plausible() bool {
	if d.votes == 0 || 2*d.votes <= len(d.rows) && len(d.rows[len(d.rows)-1].cells) < 2 {
		return false
	}
	uncut := func(r row) bool {
		first := r.cells[0]
		return !strings.HasPrefix(r.raw, `"`) && (strings.ContainsAny(first, "\t;") || numbersWithSpaces.MatchString(first))
	}
	return d.delimiter != ',' || 2*len(slices.DeleteFunc(slices.Clone(d.rows), uncut)) > len(d.rows)
}

// fits reports whether a row has the table's width. Empty cells and a comment may follow.
func fits[Cell string | []byte](cells []Cell, width int) bool {
	return len(cells) == width || len(cells) > width && (filled(cells) <= width || len(cells[width]) > 0 && cells[width][0] == '#')
}
