package resultfile

import (
	"bufio"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/graphsiege/graphsiege/engine/sheet"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A trialRow is a trial as a flat table has it, for grouping and plotting. It counts the flips.
type trialRow struct {
	Split           int     `parquet:"split"`
	Method          string  `parquet:"method,dict"`
	Victim          string  `parquet:"victim,dict"`
	Retrain         int     `parquet:"retrain"`
	Target          string  `parquet:"target"`
	Label           string  `parquet:"label,dict"`
	Degree          int     `parquet:"degree"`
	FlipCount       int     `parquet:"flip_count"`
	Stop            string  `parquet:"stop,dict"`
	Accuracy        float64 `parquet:"accuracy"`
	Clean           float64 `parquet:"clean"`
	Evasion         float64 `parquet:"evasion"`
	Control         float64 `parquet:"control"`
	Poisoning       float64 `parquet:"poisoning"`
	DegreeStatistic float64 `parquet:"degree_statistic"`
}

type trialWriter struct {
	write func(trialRow) error
	close func() error
}

func (w trialWriter) Write(r spec.Result) error {
	t := r.Trial
	return w.write(trialRow{
		Split: t.Split, Method: t.Method.String(), Victim: string(t.Victim), Retrain: t.Retrain,
		Target: r.Target, Label: r.Label, Degree: r.Degree, FlipCount: len(r.Flips), Stop: r.Stop.String(),
		Accuracy: t.Accuracy, Clean: t.Clean, Evasion: t.Evasion, Control: t.Control, Poisoning: t.Poisoning, DegreeStatistic: t.DegreeStatistic,
	})
}

func (w trialWriter) Close() error { return w.close() }

func newCSVTrialWriter(w io.Writer) Writer {
	buffer := bufio.NewWriterSize(w, bufferBytes)
	fmt.Fprintln(buffer, "split,method,victim,retrain,target,label,degree,flip_count,stop,accuracy,clean,evasion,control,poisoning,degree_statistic")
	return trialWriter{close: buffer.Flush, write: func(r trialRow) error {
		_, err := fmt.Fprintf(buffer, "%d,%s,%s,%d,%s,%s,%d,%d,%s,%s,%s,%s,%s,%s,%s\n",
			r.Split, r.Method, r.Victim, r.Retrain, sheet.AppendText(nil, r.Target), sheet.AppendText(nil, r.Label), r.Degree, r.FlipCount, r.Stop,
			decimal(r.Accuracy), decimal(r.Clean), decimal(r.Evasion), decimal(r.Control), decimal(r.Poisoning), decimal(r.DegreeStatistic))
		return err
	}}
}

func newParquetTrialWriter(w io.Writer) Writer {
	file := parquet.NewGenericWriter[trialRow](w, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(itemsPerRowGroup))
	return trialWriter{close: file.Close, write: func(r trialRow) error {
		_, err := file.Write([]trialRow{r})
		return err
	}}
}
