package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// IsMissing reports whether a cell is one of the usual ways to say that there is no value.
func IsMissing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "?", `\N`:
		return true
	default:
		return false
	}
}

// SpreadsheetError matches text that begins with what a formula leaves when it fails.
var SpreadsheetError = regexp.MustCompile(`^#(N/A|NAME\?|(DIV/0|VALUE|REF|NUM|NULL|SPILL)!)`)

// ParseNumber reads a number with a decimal point or comma, or True or False.
func ParseNumber(cell string) (x float64, ok bool) {
	if cell == "" {
		return 0, false
	}
	switch first := cell[0]; {
	case first-'0' <= 9 || first == '-' || first == '+' || first == '.' || first == ',':
	case strings.EqualFold(cell, "true"):
		return 1, true
	case strings.EqualFold(cell, "inf"):
		return math.Inf(1), true
	default:
		return 0, strings.EqualFold(cell, "false")
	}
	if comma := strings.IndexByte(cell, ','); comma >= 0 {
		cell = cell[:comma] + "." + cell[comma+1:]
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, (err == nil || errors.Is(err, strconv.ErrRange)) && strings.IndexByte(cell, '_') < 0
}

// IsNumber reports whether [ParseNumber] reads the cell.
func IsNumber(cell string) bool {
	_, ok := ParseNumber(cell)
	return ok
}

// formatNumber writes a whole number without an exponent, as an id should be.
func formatNumber(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func mostlyNumbers(cells []string) bool {
	lead := 0
	for _, cell := range cells {
		if IsNumber(cell) {
			lead++
		} else if !IsMissing(cell) {
			lead--
		}
	}
	return lead > 0
}

// decimalMarks keeps the evidence of whether a table's points and commas are decimal marks, as they
// are read, or group thousands.
type decimalMarks struct{ point, comma evidence }

type evidence struct {
	cell string // the first with the mark
	line int
	sure bool // some cell has the mark where it cannot group thousands
}

// Grouped matches a number such as 1,234 or 1.234, whose mark may group thousands.
var Grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)

func (m *decimalMarks) note(cell string, line int) {
	switch {
	case !m.point.sure && strings.IndexByte(cell, '.') >= 0:
		m.point.note(cell, line)
	case !m.comma.sure && strings.IndexByte(cell, ',') >= 0:
		m.comma.note(cell, line)
	}
}

func (e *evidence) note(cell string, line int) {
	if e.cell == "" {
		e.cell, e.line = strings.Clone(cell), line
	}
	e.sure = !Grouped.MatchString(cell)
}

// merge takes in the evidence of later rows.
func (m *decimalMarks) merge(later decimalMarks) {
	merged := func(e, later evidence) evidence {
		return evidence{cell: cmp.Or(e.cell, later.cell), line: cmp.Or(e.line, later.line), sure: e.sure || later.sure}
	}
	m.point, m.comma = merged(m.point, later.point), merged(m.comma, later.comma)
}

func (m *decimalMarks) check(delimiter byte) error {
	const fix = "save the numbers with one decimal mark and without thousands separators"
	// Semicolons part the cells where the comma is the decimal mark.
	unusual := m.comma
	if delimiter == ';' {
		unusual = m.point
	}
	switch {
	case m.point.cell != "" && m.comma.cell != "":
		return fmt.Errorf("line %d: %.40s has a comma, but %.40s in line %d has a point; %s", m.comma.line, m.comma.cell, m.point.cell, m.point.line, fix)
	case unusual.cell != "" && !unusual.sure:
		return fmt.Errorf("line %d: it is unclear whether %s has three decimals or is in the thousands; %s, and with more or fewer decimals", unusual.line, unusual.cell, fix)
	default:
		return nil
	}
}
