package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/htmlreport"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/resultfile"
)

// streamResults writes a job's overview, its results from the offset on, and their summary. The
// summary appears only after the last result, so that part of a job never reads as the whole.
func streamResults(ctx context.Context, c *client.Client, run htmlreport.Run, out *output, files *sinks, offset int) (err error) {
	job, overview := c.Job(run.Job.ID), *run.Job.Overview
	if offset > 0 && (files.wantReport() || overview.Audit != nil) {
		return spec.Invalidf("--offset does not apply to a report or an audit, which cover all the results")
	}
	if err := files.begin(ctx, c, run); err != nil {
		return err
	}
	report.Overview(out.prose(), overview)

	isAudit, unit := overview.Audit != nil, "targets"
	if isAudit {
		unit = "trials"
	}
	view := newLiveView(ctx, job, out, overview.Targets-offset, unit)
	write, inTable := func(spec.Result) error { return nil }, !isAudit && !out.json && files.results == ""
	if inTable {
		report.ResultHeader(view.rows)
		write = func(r spec.Result) error { return report.Result(view.rows, r) }
	} else if out.json && !isAudit {
		encoder := resultfile.NewJSONEncoder(view.rows)
		write = func(r spec.Result) error { return encoder.Encode(r) }
	}
	var tally report.Tally
	for r, streamErr := range job.ResultsFrom(ctx, offset) {
		if err = streamErr; err == nil {
			tally.Add(r)
			err = cmp.Or(files.each(func(f sink) error { return f.add(r) }), write(r))
		}
		if err != nil {
			break
		}
		view.shown.Add(1)
	}
	if err := cmp.Or(err, view.close()); err != nil {
		return err
	}
	if isAudit {
		return finishAudit(ctx, job, out, files)
	}
	if inTable {
		fmt.Fprintf(out.prose(), "\n%s\n\n", report.Legend)
	}
	return files.finish(out, nil, func() error {
		if offset == 0 {
			tally.Write(out.prose())
		}
		return nil
	})
}

func finishAudit(ctx context.Context, job *client.Job, out *output, files *sinks) error {
	ended, err := job.Wait(ctx)
	if err != nil {
		return err
	}
	return files.finish(out, ended.Verdicts, func() error {
		defer report.Notes(out.prose(), report.VerdictNotes(ended.Verdicts))
		return showList(out, ended.Verdicts, report.Verdicts)
	})
}

// awaitOverview returns the job once it has its surrogate and targets.
func awaitOverview(ctx context.Context, job *client.Job, out *output) (spec.Job, error) {
	waits := waitNotice{w: out.stderr()}
	start, told := time.Now(), !isTerminal(out.stderr())
	for info, err := range job.Watch(ctx) {
		switch {
		case info.Overview != nil:
			return info, nil
		case err != nil:
			return spec.Job{}, err
		case !told && time.Since(start) > time.Second && info.Waiting == "":
			fmt.Fprintln(out.stderr(), "Loading the graph and preparing the surrogate...")
			told = true
		}
		waits.update(info)
	}
	return spec.Job{}, fmt.Errorf("job %s ended without choosing targets", job.ID())
}

// A waitNotice says why a job waits, once for each reason.
type waitNotice struct {
	w    io.Writer
	last string
}

func (n *waitNotice) update(job spec.Job) {
	if job.Waiting != "" && job.Waiting != n.last {
		fmt.Fprintf(n.w, "Job %s is waiting: %s.\n", job.ID, report.Plain(job.Waiting))
	}
	n.last = job.Waiting
}

func isTerminal(w io.Writer) bool {
	f, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(f.Fd()))
}

// A liveView shows rows as they come, says when the job waits, and on a terminal draws a bar below.
type liveView struct {
	rows  *lineBuffer
	shown atomic.Int64
	close func() error
}

const refreshInterval = 100 * time.Millisecond

func newLiveView(ctx context.Context, job *client.Job, out *output, total int, unit string) *liveView {
	stdout, stderr := out.stdout(), out.stderr()
	advance, removeBar := func(int64) {}, func() {}
	if isTerminal(stderr) {
		progress := mpb.New(mpb.WithOutput(stderr), mpb.WithRefreshRate(refreshInterval))
		bar := progress.AddBar(int64(total)+1, mpb.BarRemoveOnComplete(), // one more, so that it stays until the rows are out
			mpb.PrependDecorators(decor.Any(func(s decor.Statistics) string { return fmt.Sprintf("%d of %d %s", s.Current, total, unit) })),
			mpb.AppendDecorators(decor.AverageETA(decor.ET_STYLE_GO)))
		advance, removeBar = bar.SetCurrent, func() { bar.Abort(true); progress.Wait() }
		if stderr = progress; isTerminal(stdout) {
			stdout = progress
		}
	}

	v := &liveView{rows: &lineBuffer{w: bufio.NewWriterSize(stdout, 64<<10)}}
	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	background.Go(func() {
		for tick := time.Tick(refreshInterval); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
				_ = v.rows.flush() // the next write reports a failure
				advance(v.shown.Load())
			}
		}
	})
	background.Go(func() {
		waits := waitNotice{w: stderr}
		for info := range job.Watch(ctx) { // the stream of results reports errors
			waits.update(info)
		}
	})
	v.close = func() error {
		cancel()
		background.Wait()
		defer removeBar()
		return v.rows.flush()
	}
	return v
}

// A lineBuffer passes on only whole writes, so that output which is cut off ends with a whole line.
type lineBuffer struct {
	mu sync.Mutex
	w  *bufio.Writer
}

func (b *lineBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(line) > b.w.Available() {
		if err := b.w.Flush(); err != nil {
			return 0, err
		}
	}
	return b.w.Write(line)
}

func (b *lineBuffer) flush() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.w.Flush()
}
