// Package resultfile writes a job's results as JSON Lines, CSV or Parquet, and reads an attack's
// flips back. docs/results.md describes the files.
package resultfile

import (
	"bufio"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Writer writes one row for each result.
type Writer interface {
	Write(spec.Result) error
	// Close completes the file's content, and leaves the file open.
	Close() error
}

// A Format starts a file for the results of an attack, or for the trials of an audit.
type Format struct{ Attack, Audit func(io.Writer) Writer }

var jsonLines = Format{Attack: newJSONWriter, Audit: newJSONWriter}

var formats = map[string]Format{
	".jsonl": jsonLines, ".json": jsonLines, ".ndjson": jsonLines,
	".csv":     {Attack: newCSVWriter, Audit: newCSVTrialWriter},
	".parquet": {Attack: newParquetWriter, Audit: newParquetTrialWriter},
}

// FormatOf returns the format that a path's extension asks for. Its error matches [spec.ErrInvalid].
func FormatOf(path string) (Format, error) {
	if format, known := formats[strings.ToLower(filepath.Ext(path))]; known {
		return format, nil
	}
	return Format{}, spec.Invalidf("cannot write %s: a file of results must end in .jsonl, .csv or .parquet", path)
}

const bufferBytes = 64 << 10

// NewJSONEncoder returns an encoder of JSON Lines that leaves <, > and & as they are.
func NewJSONEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

type jsonWriter struct {
	buffer  *bufio.Writer
	encoder *json.Encoder
}

func newJSONWriter(w io.Writer) Writer {
	buffer := bufio.NewWriterSize(w, bufferBytes)
	return jsonWriter{buffer: buffer, encoder: NewJSONEncoder(buffer)}
}

func (w jsonWriter) Write(r spec.Result) error { return w.encoder.Encode(r) }
func (w jsonWriter) Close() error              { return w.buffer.Flush() }
