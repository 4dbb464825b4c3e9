// Package report writes results and listings for people.
package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/dustin/go-humanize"
)

// Plain returns users' text in a form that cannot move a terminal's cursor or break a table.
func Plain(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		quoted := strconv.Quote(text)
		return quoted[1 : len(quoted)-1]
	}
	return text
}

// Number returns n with commas between its thousands.
func Number(n int) string { return humanize.Comma(int64(n)) }

// Count returns n with its noun, such as "1 flip" or "1,200 flips".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Number(n) + " " + many
}

// writeRows aligns the columns of a short table.
func writeRows(w io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = Plain(row[i])
		}
		fmt.Fprintln(table, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	return table.Flush()
}

// Notes writes a line for each note.
func Notes(w io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(w, "Note:", Plain(note))
	}
}
