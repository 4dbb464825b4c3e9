package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/htmlreport"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/runs"
	"github.com/graphsiege/graphsiege/internal/standalone"
)

func jobsCommand() *cobra.Command {
	return group("jobs", "Follow and manage a cluster's jobs or, without --server, interrupted runs",
		jobsListCommand(),
		newJobCommand("get", "Show a job with its spec", getJob).cmd,
		newJobCommand("watch", "Print a job's progress until it ends", watchJob).cmd,
		jobsResultsCommand(),
		newJobCommand("cancel", "Stop a job, and keep its results", cancelJob).cmd,
		jobsResumeCommand(),
		jobsDeleteCommand(),
	)
}

// A jobCommand acts on one job, on a cluster or in an embedded run.
type jobCommand struct {
	cmd      *cobra.Command
	remote   remote
	embedded embedded
	out      *output
	client   *client.Client
	results  sinks
	detach   bool
	// leave ends the use of an embedded run. By default it keeps the run.
	leave func(context.Context, *runs.Run, error) error
}

func newCommandOnJobs(cmd *cobra.Command) *jobCommand {
	j := &jobCommand{cmd: cmd, out: newOutput(cmd)}
	j.leave = func(_ context.Context, run *runs.Run, err error) error { return errors.Join(err, run.Close()) }
	j.remote.addFlags(cmd.Flags())
	j.embedded.addHomeFlag(cmd.Flags())
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return j.remote.check(cmd) }
	return j
}

func newJobCommand(name, short string, act func(context.Context, *jobCommand, *client.Job) error) *jobCommand {
	j := newCommandOnJobs(&cobra.Command{Use: name + " JOB", Short: short, Args: takes("JOB")})
	j.cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, id := cmd.Context(), args[0]
		defer j.results.Close()
		if err := j.results.refuseIf(j.detach); err != nil {
			return err
		}
		if err := j.results.open(); err != nil {
			return err
		}
		if j.remote.given() {
			c, err := j.remote.connect()
			if err != nil {
				return err
			}
			defer c.Close()
			j.client = c
			return leaveRunning(ctx, c.Job(id), act(ctx, j, c.Job(id)))
		}
		run, err := j.embedded.home.Open(ctx, id, j.embedded.workers)
		if errors.Is(err, standalone.ErrInUse) {
			return spec.Errorf(spec.ErrConflict, "run %s is going on in another process", id)
		}
		if err != nil {
			return err
		}
		j.client = run.Client
		return j.leave(ctx, run, act(ctx, j, run.Client.Job(id)))
	}
	return j
}

func getJob(ctx context.Context, j *jobCommand, job *client.Job) error {
	info, err := job.InfoWithSpec(ctx)
	if err != nil {
		return err
	}
	return show(j.out, info, report.Job)
}

func watchJob(ctx context.Context, j *jobCommand, job *client.Job) error {
	var lastLine string
	var lastState spec.JobState
	var lastShown time.Time
	for info, err := range job.Watch(ctx) {
		line := strings.TrimSpace(fmt.Sprintf("%-9v  %s  %s", info.State, report.Progress(info), report.Plain(info.Waiting)))
		if info.ID != "" && line != lastLine && (info.State != lastState || time.Since(lastShown) > 500*time.Millisecond) {
			lastLine, lastState, lastShown = line, info.State, time.Now()
			err = cmp.Or(err, show(j.out, info, func(w io.Writer, _ spec.Job) error {
				_, err := fmt.Fprintln(w, line)
				return err
			}))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// showState prints the job's line of the list.
func (j *jobCommand) showState(ctx context.Context, job *client.Job) error {
	info, err := job.Info(ctx)
	if err != nil {
		return err
	}
	return show(j.out, info, func(w io.Writer, job spec.Job) error { return report.Jobs(w, []spec.Job{job}) })
}

func (j *jobCommand) showResults(ctx context.Context, job *client.Job, offset int) error {
	info, err := awaitOverview(ctx, job, j.out)
	if err != nil {
		return err
	}
	return streamResults(ctx, j.client, htmlreport.Run{Job: info}, j.out, &j.results, offset)
}

func cancelJob(ctx context.Context, j *jobCommand, job *client.Job) error {
	if err := job.Cancel(ctx); err != nil {
		return err
	}
	return j.showState(ctx, job)
}

func jobsResultsCommand() *cobra.Command {
	var offset uint32
	j := newJobCommand("results", "Print a job's results, and wait for those to come", func(ctx context.Context, j *jobCommand, job *client.Job) error {
		err := j.showResults(ctx, job, int(offset))
		if errors.Is(err, client.ErrAborted) {
			return fmt.Errorf("%w; 'graphsiege jobs resume' finishes it", err)
		}
		return err
	})
	j.cmd.Flags().Uint32Var(&offset, "offset", 0, "skip the first `N` targets")
	j.results.addFlags(j.cmd.Flags())
	return j.cmd
}

func jobsResumeCommand() *cobra.Command {
	j := newJobCommand("resume", "Finish a job that was stopped, and print all its results", func(ctx context.Context, j *jobCommand, job *client.Job) error {
		if err := job.Resume(ctx); err != nil {
			return err
		}
		if j.detach && j.remote.given() {
			return j.showState(ctx, job)
		}
		return j.showResults(ctx, job, 0)
	})
	j.leave = func(ctx context.Context, run *runs.Run, err error) error {
		if errors.Is(err, syscall.EPIPE) { // a look at the first lines must not cost the rest
			return errors.Join(err, run.Close())
		}
		return conclude(ctx, run, err, j.results.flags(j.out))
	}
	j.results.addFlags(j.cmd.Flags())
	j.cmd.Flags().BoolVar(&j.detach, "detach", false, "leave the job running")
	addWorkersFlag(j.cmd.Flags(), &j.embedded.workers)
	return j.cmd
}

func jobsDeleteCommand() *cobra.Command {
	j := newJobCommand("delete", "Remove a job that has ended, with its results", func(ctx context.Context, _ *jobCommand, job *client.Job) error {
		return job.Delete(ctx)
	})
	j.leave = func(_ context.Context, run *runs.Run, err error) error {
		if err != nil {
			return errors.Join(err, run.Close())
		}
		return run.Discard()
	}
	return j.cmd
}

func jobsListCommand() *cobra.Command {
	j := newCommandOnJobs(&cobra.Command{Use: "list", Short: "List the jobs", Args: takes()})
	j.cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !j.remote.given() {
			return showAll(j.out, j.embedded.home.Jobs(cmd.Context()), report.Jobs)
		}
		c, err := j.remote.connect()
		if err != nil {
			return err
		}
		defer c.Close()
		return showAll(j.out, c.Jobs(cmd.Context()), report.Jobs)
	}
	return j.cmd
}
