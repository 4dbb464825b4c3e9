package resultfile

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/graphsiege/graphsiege/engine/sheet"
)

const (
	maxTitleLines   = 20    // how far down the header may be
	spreadsheetCell = 32767 // the most characters that Excel keeps
)

// A csvLayout is what the header says.
type csvLayout struct {
	line, width           int
	separator             rune
	target, degree, flips int // columns
}

func readCSV(text *bufio.Reader, use func(record) error) error {
	layout, err := findHeader(text)
	if err != nil {
		return err
	}
	rows := newCSVReader(text, layout.separator)
	for {
		cells, err := rows.Read()
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d: %w; is the file cut short?", layout.line+broken.StartLine, broken.Err)
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case !slices.ContainsFunc(cells, isFilled):
			continue
		}
		r, err := layout.record(cells)
		if err == nil {
			err = use(r)
		}
		if err != nil {
			line, _ := rows.FieldPos(0)
			return fmt.Errorf("line %d: %w", layout.line+line, err)
		}
	}
}

func newCSVReader(text io.Reader, separator rune) *csv.Reader {
	rows := csv.NewReader(text)
	rows.Comma, rows.FieldsPerRecord = separator, -1
	rows.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return rows
}

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }

// findHeader reads up to the line that names the columns, with whichever separator.
func findHeader(text *bufio.Reader) (csvLayout, error) {
	for number := 1; number <= maxTitleLines; number++ {
		line, err := text.ReadSlice('\n')
		for _, separator := range ",;\t|" {
			names, _ := newCSVReader(strings.NewReader(strings.ToLower(string(line))), separator).Read()
			column := func(want string) int {
				return slices.IndexFunc(names, func(name string) bool { return strings.TrimSpace(name) == want })
			}
			l := csvLayout{line: number, width: len(names), separator: separator, target: column("target"), degree: column("degree"), flips: column("flips")}
			if min(l.target, l.degree, l.flips) >= 0 {
				return l, nil
			}
		}
		if err != nil {
			break
		}
	}
	return csvLayout{}, errors.New("not results of an attack: it is not JSON Lines or Parquet, nor CSV with the columns target, degree and flips")
}

func (l csvLayout) record(cells []string) (r record, err error) {
	if len(cells) <= max(l.target, l.degree, l.flips) || slices.ContainsFunc(cells[min(l.width, len(cells)):], isFilled) {
		return r, fmt.Errorf("the row has %d cells, and the header %d", len(cells), l.width)
	}
	if !utf8.ValidString(cells[l.target]) || !utf8.ValidString(cells[l.flips]) {
		return r, errors.New("the text is not UTF-8; save the file as CSV UTF-8")
	}
	r = record{Target: scalar(sheet.Unescape(cells[l.target])), Degree: scalar(cells[l.degree])}
	if err := json.Unmarshal([]byte(cells[l.flips]), &r.Flips); err != nil {
		if len(cells[l.flips]) >= spreadsheetCell {
			err = fmt.Errorf("a spreadsheet cuts cells at %d characters", spreadsheetCell)
		}
		return r, fmt.Errorf("the flips %.30q are not a whole JSON list: %w", cells[l.flips], explainJSON(err))
	}
	return r, nil
}
