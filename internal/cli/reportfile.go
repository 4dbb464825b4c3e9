package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/htmlreport"
)

// reportFiles are the page of --report and the folder of --plots. Either may be absent.
type reportFiles struct {
	page   *outputFile
	plots  string
	inputs []string
	report *htmlreport.Report
}

func openReportFiles(page, plots string, inputs []string) (_ *reportFiles, err error) {
	if page != "" && !hasExtension(page, ".html") && !hasExtension(page, ".htm") {
		return nil, spec.Invalidf("--report must name a file that ends in .html")
	}
	if plots != "" {
		if err := os.MkdirAll(plots, 0o777); err != nil {
			return nil, spec.Invalidf("cannot write plots: %w", err)
		}
		probe, err := createFile(filepath.Join(plots, "margins.svg"))
		if err := cmp.Or(err, probe.Close()); err != nil {
			return nil, err
		}
	}
	f := &reportFiles{plots: plots, inputs: inputs}
	f.page, err = createOutput(page, inputs...)
	return f, err
}

func (f *reportFiles) begin(run htmlreport.Run) { f.report = htmlreport.New(run) }

func (f *reportFiles) add(r spec.Result) error {
	f.report.Add(r)
	return nil
}

func (f *reportFiles) finish(verdicts []spec.Verdict) error {
	f.report.Finish(verdicts)
	if f.page != nil {
		if err := f.page.fill(f.report.WriteHTML); err != nil {
			return err
		}
	}
	if f.plots == "" {
		return nil
	}
	plots, err := f.report.Plots()
	for _, p := range plots {
		err = cmp.Or(err, f.writePlot(p.Name+".svg", p.WriteSVG), f.writePlot(p.Name+".png", p.WritePNG))
	}
	return err
}

func (f *reportFiles) writePlot(name string, write func(io.Writer) error) error {
	file, err := createOutput(filepath.Join(f.plots, name), f.inputs...)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.fill(write)
}

func (f *reportFiles) Close() error { return f.page.Close() }
