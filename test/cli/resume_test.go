package cli_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
)

// longJob takes a second or so, and prints far more than a pipe holds.
var longJob = strings.Fields("attack graph.npz --targets all --budget 20 --exhaustive --workers 1 --shard targets --json")

// startLongJob returns once the first result has arrived. The job cannot end before the rest is read.
func startLongJob(t *testing.T, user *clustertest.User) (process *exec.Cmd, stdout io.ReadCloser) {
	t.Helper()
	process = user.Command(longJob...)
	stdout, err := process.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Process.Kill() })
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return process, stdout
}

func TestRunsGoOnSideBySide(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 6000 --features 100")
	process, stdout := startLongJob(t, user)
	user.Run("attack", "graph.npz", "--targets", "1")
	running := decodeLines[spec.Job](t, user.Run("jobs", "list", "--json"))
	if len(running) != 1 || running[0].State != spec.Running {
		t.Fatalf("while a run goes on, the list is %+v", running)
	}
	if got := user.Try("jobs", "delete", running[0].ID); got.Code != 2 || !strings.Contains(got.Stderr, "another process") {
		t.Errorf("deleting a live run: %+v", got)
	}
	stop(t, process, stdout, os.Kill)
	user.Run("jobs", "delete", running[0].ID)
	if left := files(t, user); !slices.Equal(left, []string{"graph.npz"}) {
		t.Errorf("the deleted run left %v", left)
	}
}

func TestInterruptedRunIsResumed(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 6000 --features 100")
	want := user.Run(longJob...)
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		process, stdout := startLongJob(t, user)
		stop(t, process, stdout, signal)
		job := decodeLines[spec.Job](t, user.Run("jobs", "list", "--json"))[0]
		if job.Done == 0 || job.Done == 6000 {
			t.Fatalf("%v did not come in the middle of the job: %+v", signal, job)
		}
		partial := user.Try("jobs", "results", job.ID, "--json")
		if partial.Code != 1 || strings.Count(partial.Stdout, "\n") != job.Done || !strings.HasPrefix(want, partial.Stdout) {
			t.Errorf("the results of a stopped run end with code %d and %s", partial.Code, partial.Stderr)
		}
		if user.Run("jobs", "resume", job.ID, "--json") != want {
			t.Errorf("after %v, the resumed run differs", signal)
		}
		if left := files(t, user); !slices.Equal(left, []string{"graph.npz"}) {
			t.Errorf("the finished runs left %v", left)
		}
	}
}

func stop(t *testing.T, process *exec.Cmd, stdout io.Reader, signal os.Signal) {
	t.Helper()
	if err := process.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	if _, err := io.Copy(io.Discard, stdout); err != nil {
		t.Fatal(err)
	}
	if process.Wait() == nil {
		t.Fatalf("the run succeeded in spite of %v", signal)
	}
}

func TestClosedPipeLeavesNothing(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 6000 --features 100")
	process, stdout := startLongJob(t, user)
	if err := stdout.Close(); err != nil {
		t.Fatal(err)
	}
	if process.Wait() == nil {
		t.Error("a run whose output was lost succeeded")
	}
	if left := files(t, user); !slices.Equal(left, []string{"graph.npz"}) {
		t.Errorf("the run left %v", left)
	}
}
