package dataset

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// ReadIDs is [DecodeIDs] for a file, which may be a pipe.
func ReadIDs(path string) ([]string, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, spec.Invalidf("%w", err)
	}
	defer f.Close()
	ids, err := DecodeIDs(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return ids, nil
}

var (
	severalNumbers = regexp.MustCompile(`^[-+.\deE]+[\s;][-+.\deE\s;]*$`)
	oneNumber      = regexp.MustCompile(`[^\s;]+`)
)

// DecodeIDs reads node ids from one row or one column of CSV. Numbers may also be separated by
// spaces or semicolons. Lines that begin with # and empty cells are skipped.
func DecodeIDs(r io.Reader) ([]string, error) {
	const maxBytes = 1 << 30
	limited := &io.LimitedReader{R: r, N: maxBytes}
	rows := csv.NewReader(transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	rows.Comment, rows.FieldsPerRecord, rows.TrimLeadingSpace, rows.ReuseRecord = '#', -1, true, true
	var ids []string
	for filledRows := 0; ; {
		row, err := rows.Read()
		switch {
		case limited.N == 0 || len(ids) > spec.MaxListedNodes:
			return nil, spec.Invalidf("the list is over the limit of %d ids or 1 GiB", spec.MaxListedNodes)
		case errors.Is(err, io.EOF) && len(ids) == 0:
			return nil, spec.Invalidf("the list of ids is empty")
		case errors.Is(err, io.EOF):
			return ids, nil
		case err != nil:
			return nil, spec.Invalidf("%w", err)
		}
		before := len(ids)
		for _, cell := range row {
			ids = appendIDs(ids, strings.Trim(cell, "; \t\r\u00a0"))
		}
		if len(ids) > before {
			filledRows++
		}
		if line, _ := rows.FieldPos(0); filledRows > 1 && len(ids) > filledRows {
			return nil, spec.Invalidf("line %d: this is a table, and it is unclear which cells are ids; give one row or one column", line)
		}
	}
}

func appendIDs(ids []string, cell string) []string {
	switch {
	case cell == "":
		return ids
	case strings.ContainsAny(cell, "; \t") && severalNumbers.MatchString(cell):
		return append(ids, oneNumber.FindAllString(cell, -1)...)
	default:
		return append(ids, cell)
	}
}
