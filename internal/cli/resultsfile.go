package cli

import (
	"io"

	"github.com/spf13/pflag"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/resultfile"
)

// A resultsFile is where --out sends a job's results. Without that flag, its methods do nothing.
type resultsFile struct {
	path string
	file *outputFile
	rows resultfile.Writer
}

func (f *resultsFile) addFlag(flags *pflag.FlagSet) {
	flags.StringVar(&f.path, "out", "", "write the results to this `FILE`: .jsonl, .csv or .parquet")
}

func (f *resultsFile) given() bool { return f.path != "" }

func (f *resultsFile) refuseIf(detached bool) error {
	if detached && f.given() {
		return spec.Invalidf("--out does not apply with --detach; use 'graphsiege jobs results --out' later")
	}
	return nil
}

// open finds out whether the file can be written, before any work is done.
func (f *resultsFile) open(inputs ...string) error {
	if !f.given() {
		return nil
	}
	format, err := resultfile.FormatOf(f.path)
	if err != nil {
		return err
	}
	if err := refuseToReplace(f.path, inputs...); err != nil {
		return err
	}
	if f.file, err = createFile(f.path); err != nil {
		return err
	}
	f.rows = format(f.file)
	return nil
}

func (f *resultsFile) write(r spec.Result) error {
	if !f.given() {
		return nil
	}
	return f.file.explain(f.rows.Write(r))
}

// finish puts the file in place.
func (f *resultsFile) finish() error {
	if !f.given() {
		return nil
	}
	return f.file.fill(func(io.Writer) error { return f.rows.Close() })
}

// Close discards the file, unless it was finished.
func (f *resultsFile) Close() error {
	if f.file == nil {
		return nil
	}
	return f.file.Close()
}
