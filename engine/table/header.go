package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// mostTitles bounds the rows above a table.
const mostTitles = 20

// Hints help to tell a header from data.
type Hints struct {
	// Header settles the matter unless it is Auto.
	Header spec.Switch
	// LinesBefore counts the lines of the file that have been read already.
	LinesBefore int
	// IsName reports whether a cell is a likely name for a column.
	IsName func(cell string) bool
	// IsValue, if set, reports whether a cell is known to be data. It resolves doubt about a row of words.
	IsValue func(cell string) bool
}

// An opening is how a table begins.
type opening struct {
	titles   []row
	header   *row
	data     []row // from the first row of data on, whether they fit or not
	doubtful bool
}

// open finds the titles and the header among the first rows.
func (d dialect) open(hints Hints) opening {
	first := d.firstFullRow(0)
	if next := d.firstFullRow(first + 1); next < len(d.rows) && hints.Header != spec.Off && hints.namesIn(d.rows[first]) == 0 &&
		!IsNumber(d.rows[first].cells[0]) && hints.namesIn(d.rows[next]) > 0 && !d.recurs(next) {
		first = next // a title with a delimiter in it
	}
	if first == len(d.rows) {
		return opening{data: d.rows}
	}
	if first > 0 { // R gives the column of row names no name
		if r := d.rows[first-1]; len(r.cells) == d.width-1 && len(r.cells) > 1 && strings.HasPrefix(r.raw, `"`) {
			r.cells = slices.Insert(r.cells, 0, "")
			return opening{titles: d.rows[:first-1], header: &r, data: d.rows[first:]}
		}
	}
	isHeader, doubtful := d.judge(first, hints)
	if isHeader {
		return opening{titles: d.rows[:first], header: &d.rows[first], data: d.rows[first+1:]}
	}

	titles := 0
	for titles < first && d.isTitle(d.rows[titles], first) && hints.namesIn(d.rows[titles]) < 2 {
		titles++
	}
	o := opening{titles: d.rows[:titles], data: d.rows[titles:]}
	if hints.Header != spec.Off {
		o.header = d.commentedHeader(o.data[0].line, hints)
	}
	o.doubtful = doubtful && o.header == nil
	return o
}

// isTitle reports whether a row is surely no data, though no header follows it: it has words above
// numbers, or a phrase above single words.
func (d dialect) isTitle(r row, firstData int) bool {
	if IsNumber(d.rows[firstData].cells[0]) {
		return !IsNumber(r.cells[0])
	}
	isPhrase := func(r row) bool { return strings.Contains(r.cells[0], " ") }
	return filled(r.cells) == 1 && len(strings.Fields(r.cells[0])) != d.width && isPhrase(r) && !slices.ContainsFunc(d.rows[firstData:], isPhrase)
}

// firstFullRow returns the first row from there on that could be a header, or else len(d.rows).
func (d dialect) firstFullRow(from int) int {
	for i := from; i < min(len(d.rows), mostTitles+1); i++ {
		if cells := d.rows[i].cells; fits(cells, d.width) && len(slices.DeleteFunc(slices.Clone(cells), isEmpty)) >= min(2, d.width) {
			return i
		}
	}
	return len(d.rows)
}

func isWord(cell string) bool { return !IsNumber(cell) && !IsMissing(cell) }

func isEmpty(cell string) bool { return cell == "" }

func (h Hints) namesIn(r row) (count int) {
	for _, cell := range r.cells {
		if h.IsName != nil && !IsNumber(cell) && h.IsName(cell) {
			count++
		}
	}
	return count
}

// judge weighs a row against those below it.
func (d dialect) judge(i int, hints Hints) (isHeader, doubtful bool) {
	cells, below := d.rows[i].cells[:d.width], d.sample(d.rows[i+1:], nil)
	var t Table
	t.describe(d.width, nil, below)
	words, numbers := 0, 0 // above numbers
	mixed := false         // there are more words among those numbers
	for c, column := range t.Columns {
		if column.Numeric && IsNumber(cells[c]) {
			numbers++
		} else if column.Numeric && !IsMissing(cells[c]) {
			words, mixed = words+1, mixed || slices.ContainsFunc(column.Sample, isWord)
		}
	}
	names := hints.namesIn(d.rows[i])
	isData := func(cell string) bool { return hints.IsValue != nil && isWord(cell) && hints.IsValue(cell) }
	switch {
	case hints.Header != spec.Auto:
		return hints.Header == spec.On, false
	case numbers == 0 && (names >= 2 || cells[0] == "" && (t.Columns[0].Numeric || words > 0 && !mixed)):
		return true, false
	case names == 0 && (d.recurs(i) || slices.ContainsFunc(cells, isData)):
		return false, false
	case numbers == 0 && words > 0 && !mixed:
		return true, false
	case countsColumns(cells):
		const beyondChance = 5
		isHeader = cells[0] == "" || len(cells) >= beyondChance || slices.ContainsFunc(t.Columns, alwaysHasDecimals)
		return isHeader, !isHeader
	case d.recurs(i) && words == 0:
		return false, false
	case names > 0:
		return true, false
	case numbers > 0 || len(below) == 0:
		return false, false
	case hints.IsValue != nil:
		return !slices.ContainsFunc(cells, hints.IsValue), false
	default:
		return false, true
	}
}

// countsColumns recognises the header that pandas writes for columns without names.
func countsColumns(cells []string) bool {
	if cells[0] == "" && len(cells) > 1 {
		return cells[1] == "0" && (len(cells) == 2 || countsColumns(cells[1:]))
	}
	for i, cell := range cells {
		if cell != strconv.Itoa(i) {
			return false
		}
	}
	return len(cells) >= 2
}

// alwaysHasDecimals reports whether a column was written as floats, which a 0 or 1 above it was not.
func alwaysHasDecimals(c Column) bool {
	const beyondChance = 10
	return c.Numeric && len(c.Sample) >= beyondChance && !slices.ContainsFunc(c.Sample, func(cell string) bool { return !strings.ContainsAny(cell, ".,") })
}

// recurs reports whether a word of the row comes again in another below it, as no name would.
func (d dialect) recurs(i int) bool {
	words := map[string]bool{}
	for _, cell := range d.rows[i].cells {
		words[cell] = isWord(cell)
	}
	return slices.ContainsFunc(d.rows[i+1:], func(r row) bool {
		return r.raw != d.rows[i].raw && slices.ContainsFunc(r.cells, func(cell string) bool { return words[cell] })
	})
}

// commentedHeader returns the last comment above a line, if that names the columns.
func (d dialect) commentedHeader(line int, hints Hints) *row {
	for _, r := range slices.Backward(d.comments) {
		if r.line < line {
			if r.cells = uncomment([]byte(r.raw), d.delimiter); len(r.cells) == d.width && hints.namesIn(r) > 0 {
				return &r
			}
			break
		}
	}
	return nil
}

// uncomment returns the cells behind a comment's mark.
func uncomment(line []byte, delimiter byte) []string {
	line = []byte(strings.TrimLeft(string(line), " \t"))
	s := newScanner(delimiter, line[commentMark(line):], 0)
	if s.next() != nil {
		return nil
	}
	return toStrings(s.cells)
}

// sample returns the cells of the rows that fit and do not repeat the header.
func (d dialect) sample(rows []row, header *row) (cells [][]string) {
	for _, r := range rows {
		if fits(r.cells, d.width) && (header == nil || r.raw != header.raw) {
			cells = append(cells, r.cells)
		}
	}
	return cells
}

func (o opening) remarks() []string {
	if len(o.titles) == 0 {
		return nil
	}
	first, last := o.titles[0], o.titles[len(o.titles)-1]
	if len(o.titles) == 1 {
		return []string{fmt.Sprintf("Skipped line %d as a title: %.60q.", first.line, first.raw)}
	}
	return []string{fmt.Sprintf("Skipped lines %d to %d as titles: %.60q and on.", first.line, last.line, first.raw)}
}
