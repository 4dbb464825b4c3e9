package cli

import (
	"io"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/htmlreport"
	"github.com/graphsiege/graphsiege/internal/resultfile"
)

// A resultsFile is where --out sends a job's results.
type resultsFile struct {
	*outputFile
	format resultfile.Format
	rows   resultfile.Writer
}

func openResultsFile(path string, inputs []string) (_ *resultsFile, err error) {
	f := new(resultsFile)
	if f.format, err = resultfile.FormatOf(path); err != nil {
		return nil, err
	}
	f.outputFile, err = createOutput(path, inputs...)
	return f, err
}

func (f *resultsFile) begin(run htmlreport.Run) {
	if run.Job.Overview.Audit != nil {
		f.rows = f.format.Audit(f)
	} else {
		f.rows = f.format.Attack(f)
	}
}

func (f *resultsFile) add(r spec.Result) error { return f.explain(f.rows.Write(r)) }

func (f *resultsFile) finish([]spec.Verdict) error {
	return f.fill(func(io.Writer) error { return f.rows.Close() })
}
