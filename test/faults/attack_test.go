package faults

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/wire"
)

// A server is whatever a user can send an attack to.
type server struct {
	user      *clustertest.User
	addresses string
	client    *client.Client
}

func serverOf(c *clustertest.Cluster) server { return server{c.User, c.Addresses(), c.Client()} }

// An attack is the attack command, running against a server while a second client watches its job.
type attack struct {
	server
	t        *testing.T
	workload workload
	command  *clustertest.Process
	job      *client.Job
	progress progress
	struck   time.Time // when the latest fault had taken hold
}

func (s server) attack(t *testing.T, w workload) *attack {
	t.Helper()
	a := &attack{server: s, t: t, workload: w, job: s.client.Job(wire.NewJobID())}
	a.launch()
	a.progress.changed = make(chan struct{})
	var recording sync.WaitGroup
	recording.Go(func() { a.progress.record(t.Context(), a.job) })
	t.Cleanup(recording.Wait)
	return a
}

// launch runs the command. Run again, it attaches to the same job.
func (a *attack) launch() {
	a.command = a.user.Launch(a.workload.command(a.user, "--server", a.addresses, "--idempotency-key", a.job.ID())...)
}

// reach waits until that many targets are done. It reports false if the job has ended.
func (a *attack) reach(targets int) bool {
	a.t.Helper()
	for hung := time.After(clustertest.HangTimeout); ; {
		done, ended, changed := a.progress.now()
		if ended || done >= targets {
			return !ended && done < a.workload.targets
		}
		select {
		case <-changed:
		case <-hung:
			a.t.Fatalf("the job hangs at %d targets", done)
		}
	}
}

// strike fires a fault once a tenth of the targets are done.
func (a *attack) strike(fault func()) {
	a.t.Helper()
	if !a.reach(a.workload.targets / 10) {
		a.t.Fatal("the job ended before its fault")
	}
	fault()
	a.struck = time.Now()
}

func (a *attack) info() spec.Job {
	a.t.Helper()
	info, err := a.job.Info(a.t.Context())
	check(a.t, err)
	return info
}

// awaitSuccess checks the command's output, and returns once all progress is recorded.
func (a *attack) awaitSuccess() {
	a.t.Helper()
	if code := a.command.Wait(); code != 0 {
		a.t.Fatalf("the attack exited with code %d", code)
	}
	a.workload.checkOutput(a.t, a.command.Output())
	a.reach(a.workload.targets)
}

// finish is awaitSuccess that also checks that the fault, if any, fell inside the job.
func (a *attack) finish() {
	a.t.Helper()
	a.awaitSuccess()
	if !a.struck.IsZero() {
		a.checkStruckMidJob()
		a.t.Logf("longest stall: %.1fs", a.progress.longestStall(a.struck).Seconds())
	}
}

// struckMidJob may be asked once the job has ended.
func (a *attack) struckMidJob() bool { return a.info().Ended.After(a.struck) }

func (a *attack) checkStruckMidJob() {
	a.t.Helper()
	if !a.struckMidJob() {
		a.t.Fatal("the job ended before its fault took hold")
	}
}

// awaitFailure checks that the command and the job both fail, for the given reason.
func (a *attack) awaitFailure(category error, reason string) {
	a.t.Helper()
	if code := a.command.Wait(); code != 1 || !strings.Contains(a.command.Log(), reason) {
		a.t.Fatalf("the attack exited with code %d, want 1 and the reason %q", code, reason)
	}
	if err := a.info().Err; !errors.Is(err, category) {
		a.t.Fatalf("the job's error is %v, want one that is %v", err, category)
	}
}

// jobs runs a command of the group "jobs" on the attack's job, and returns its JSON output.
func (a *attack) jobs(command string, more ...string) string {
	a.t.Helper()
	p := a.user.Launch(append([]string{"jobs", command, a.job.ID(), "--json", "--server", a.addresses}, more...)...)
	if code := p.Wait(); code != 0 {
		a.t.Fatalf("jobs %s exited with code %d", command, code)
	}
	return p.Output()
}

// patiently returns a context that ends only if something hangs.
func patiently(t *testing.T) context.Context {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), clustertest.HangTimeout)
	t.Cleanup(cancel)
	return ctx
}

// tasks counts a coordinator's tasks that ended in any of those ways.
func tasks(c *clustertest.Cluster, coordinator *clustertest.Process, outcomes ...string) (count float64) {
	for _, outcome := range outcomes {
		count += c.Metric(coordinator, `graphsiege_tasks_total{outcome="`+outcome+`"}`)
	}
	return count
}

// searches counts the searches that a worker has completed.
func searches(c *clustertest.Cluster, worker *clustertest.Process) (count float64) {
	for _, method := range []string{"SearchShard", "SearchTargets"} {
		count += c.Metric(worker, `grpc_server_handled_total{grpc_code="OK",grpc_method="`+method+`",grpc_service="graphsiege.v1.WorkerService",grpc_type="unary"}`)
	}
	return count
}
