package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/runs"
)

// embedded holds the flags of a cluster inside this process.
type embedded struct {
	home    runs.Home
	workers int
}

func (e *embedded) addHomeFlag(flags *pflag.FlagSet) {
	flags.StringVar((*string)(&e.home), "runs-dir", string(runs.DefaultHome()), "without --server: the `DIR` that holds a run until it has finished")
}

func addWorkersFlag(flags *pflag.FlagSet, workers *int) {
	*workers = runtime.GOMAXPROCS(0)
	flags.Var(positive{workers}, "workers", "workers to start in this process, each searching on one core")
}

// conclude removes a run unless its job was cut short, in which case it says how to go on, with
// the flags that ask for the same outputs.
func conclude(ctx context.Context, run *runs.Run, err error, flags []string) error {
	if err == nil || errors.Is(err, spec.ErrInvalid) || errors.Is(err, syscall.EPIPE) {
		return errors.Join(err, run.Discard())
	}
	interrupted := ctx.Err() != nil
	job, infoErr := run.Client.Job(run.ID).Info(context.WithoutCancel(ctx))
	if errors.Is(infoErr, spec.ErrNotFound) || job.State == spec.Failed && job.Done == 0 { // nothing is lost
		return errors.Join(err, run.Discard())
	}
	if interrupted {
		err = errors.New("interrupted")
	}
	resume := report.ShellCommand(append([]string{"graphsiege", "jobs", "resume", run.ID}, flags...))
	return errors.Join(err, fmt.Errorf("the run keeps its %d finished results; finish it with: %s", job.Done, resume), run.Close())
}
