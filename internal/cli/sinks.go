package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/htmlreport"
	"github.com/graphsiege/graphsiege/internal/report"
)

// A sink is a file that is made from all of a job's results.
type sink interface {
	begin(htmlreport.Run)
	add(spec.Result) error
	// finish puts the file in place. Until then, Close discards it.
	finish([]spec.Verdict) error
	Close() error
}

// sinks holds the flags that ask for such files.
type sinks struct {
	results, page, plots string
	opened               []sink
}

func (s *sinks) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&s.results, "out", "", "write the results to this `FILE`: .jsonl, .csv or .parquet")
	flags.StringVar(&s.page, "report", "", "write a self-contained report to this .html `FILE`")
	flags.StringVar(&s.plots, "plots", "", "write the report's plots into this `DIR`, as SVG and PNG")
}

// flags returns the arguments that ask for the same outputs again.
func (s *sinks) flags(out *output) (flags []string) {
	for _, flag := range [][]string{{"--out", s.results}, {"--report", s.page}, {"--plots", s.plots}} {
		if flag[1] != "" {
			flags = append(flags, flag...)
		}
	}
	if out.json {
		flags = append(flags, "--json")
	}
	if dir := out.cmd.Flags().Lookup("runs-dir"); dir.Changed {
		flags = append(flags, "--runs-dir", dir.Value.String())
	}
	return flags
}

func (s *sinks) wantReport() bool { return s.page != "" || s.plots != "" }

func (s *sinks) refuseIf(detached bool) error {
	if detached && (s.results != "" || s.wantReport()) {
		return spec.Invalidf("--out, --report and --plots do not apply with --detach; give them to 'graphsiege jobs results' later")
	}
	return nil
}

// open finds out whether the files can be written, before any work is done.
func (s *sinks) open(inputs ...string) error {
	if s.results != "" {
		f, err := openResultsFile(s.results, inputs)
		if err != nil {
			return err
		}
		s.opened = append(s.opened, f)
	}
	if s.wantReport() {
		f, err := openReportFiles(s.page, s.plots, inputs)
		if err != nil {
			return err
		}
		s.opened = append(s.opened, f)
	}
	return nil
}

// begin fetches what a report needs, and the run lacks.
func (s *sinks) begin(ctx context.Context, c *client.Client, run htmlreport.Run) error {
	if s.wantReport() {
		full, err := c.Job(run.Job.ID).InfoWithSpec(ctx)
		if err != nil {
			return err
		}
		if run.Job.Spec = full.Spec; run.Graph == nil {
			var data bytes.Buffer
			if err := c.Download(ctx, run.Job.Graph, &data); err != nil {
				return fmt.Errorf("a report needs the job's graph: %w", err)
			}
			options := dataset.Options{LargestComponent: full.Spec.LargestComponent, Binarize: full.Spec.Binarize}
			if run.Graph, _, err = dataset.DecodeGraph(data.Bytes(), options); err != nil {
				return err
			}
		}
		run.Name = cmp.Or(run.Name, full.Spec.Graph)
	}
	return s.each(func(f sink) error { f.begin(run); return nil })
}

// finish puts the files in place, and only then has the summary printed.
func (s *sinks) finish(out *output, verdicts []spec.Verdict, summarize func() error) error {
	if err := s.each(func(f sink) error { return f.finish(verdicts) }); err != nil {
		return err
	}
	err := summarize()
	if s.page != "" {
		fmt.Fprintln(out.prose(), "The report is in", report.Plain(s.page))
	}
	if s.plots != "" {
		fmt.Fprintln(out.prose(), "The plots are in", report.Plain(s.plots))
	}
	return err
}

func (s *sinks) each(do func(sink) error) (err error) {
	for _, f := range s.opened {
		err = errors.Join(err, do(f))
	}
	return err
}

// Close discards the files that were not finished.
func (s *sinks) Close() error { return s.each(sink.Close) }
