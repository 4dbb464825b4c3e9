package resultfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/graphsiege/graphsiege/engine/sheet"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// The flips come last, so that a row which is cut short cannot pass for a whole one.
const csvHeader = "target,label,degree,attackers,margin_before,margin_after,status,flips_to_break,stop,flips\n"

type csvWriter struct {
	buffer  *bufio.Writer
	cell    bytes.Buffer
	encoder *json.Encoder // into cell
}

func newCSVWriter(w io.Writer) Writer {
	c := &csvWriter{buffer: bufio.NewWriterSize(w, bufferBytes)}
	c.encoder = NewJSONEncoder(&c.cell)
	fmt.Fprint(c.buffer, csvHeader)
	return c
}

func (w *csvWriter) Write(r spec.Result) error {
	attackers, attackersErr := w.jsonCell(r.Attackers)
	flips, flipsErr := w.jsonCell(r.Flips)
	toBreak := ""
	if r.FlipsToBreak != nil {
		toBreak = strconv.Itoa(*r.FlipsToBreak)
	}
	_, err := fmt.Fprintf(w.buffer, "%s,%s,%d,%s,%s,%s,%v,%s,%v,%s\n",
		sheet.AppendText(nil, r.Target), sheet.AppendText(nil, r.Label), r.Degree, attackers,
		decimal(r.MarginBefore), decimal(r.MarginAfter), r.Status, toBreak, r.Stop, flips)
	return cmp.Or(attackersErr, flipsErr, err)
}

func (w *csvWriter) jsonCell(list any) ([]byte, error) {
	w.cell.Reset()
	err := w.encoder.Encode(list)
	return sheet.AppendText(nil, strings.TrimSuffix(w.cell.String(), "\n")), err
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func (w *csvWriter) Close() error { return w.buffer.Flush() }
