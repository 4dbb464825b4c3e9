package resultfile

import (
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// A parquetResult is a [spec.Result] whose enumerations are text.
type parquetResult struct {
	Target       string        `parquet:"target"`
	Label        string        `parquet:"label,dict"`
	Degree       int           `parquet:"degree"`
	Attackers    []string      `parquet:"attackers,list"`
	MarginBefore float64       `parquet:"margin_before"`
	MarginAfter  float64       `parquet:"margin_after"`
	Status       string        `parquet:"status,dict"`
	FlipsToBreak *int          `parquet:"flips_to_break"`
	Stop         string        `parquet:"stop,dict"`
	Flips        []parquetFlip `parquet:"flips,list"`
}

type parquetFlip struct {
	Kind        string  `parquet:"kind,dict"`
	Node        string  `parquet:"node"`
	Other       string  `parquet:"other,optional"`
	Feature     *int    `parquet:"feature"`
	FeatureName string  `parquet:"feature_name,optional"`
	Margin      float64 `parquet:"margin"`
}

// itemsPerRowGroup bounds the targets, attackers and flips that wait in memory.
const itemsPerRowGroup = 1 << 18

type parquetWriter struct {
	file    *parquet.GenericWriter[parquetResult]
	waiting int
}

func newParquetWriter(w io.Writer) Writer {
	return &parquetWriter{file: parquet.NewGenericWriter[parquetResult](w, parquet.Compression(&parquet.Snappy))}
}

func (w *parquetWriter) Write(r spec.Result) error {
	row := parquetResult{
		Target: r.Target, Label: r.Label, Degree: r.Degree, Attackers: r.Attackers,
		MarginBefore: r.MarginBefore, MarginAfter: r.MarginAfter,
		Status: r.Status.String(), FlipsToBreak: r.FlipsToBreak, Stop: r.Stop.String(),
		Flips: make([]parquetFlip, len(r.Flips)),
	}
	for i, f := range r.Flips {
		row.Flips[i] = parquetFlip{Kind: f.Kind.String(), Node: f.Node, Other: f.Other, Feature: f.Feature, FeatureName: f.FeatureName, Margin: f.Margin}
	}
	if _, err := w.file.Write([]parquetResult{row}); err != nil {
		return err
	}
	if w.waiting += 1 + len(r.Attackers) + len(r.Flips); w.waiting < itemsPerRowGroup {
		return nil
	}
	w.waiting = 0
	return w.file.Flush()
}

func (w *parquetWriter) Close() error { return w.file.Close() }
