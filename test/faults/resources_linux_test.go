package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/internal/clustertest"
)

// limit sets the soft limit of a resource, and returns a function that restores it.
func limit(t *testing.T, p *clustertest.Process, resource int, value uint64) (restore func()) {
	t.Helper()
	var before unix.Rlimit
	check(t, unix.Prlimit(p.Pid(), resource, nil, &before))
	check(t, unix.Prlimit(p.Pid(), resource, &unix.Rlimit{Cur: value, Max: before.Max}, nil))
	return func() { check(t, unix.Prlimit(p.Pid(), resource, &before, nil)) }
}

func readProc(t *testing.T, p *clustertest.Process, name string) string {
	t.Helper()
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.Pid(), name))
	check(t, err)
	return string(text)
}

func TestFullStore(t *testing.T) {
	parallelUnlessShort(t)
	onBothPlans(t, clustertest.Options{Workers: 2}, func(t *testing.T, c *clustertest.Cluster, w workload) {
		a := serverOf(c).attack(t, w)
		var makeRoom func()
		a.strike(func() { makeRoom = limit(t, c.Coordinators[0], unix.RLIMIT_FSIZE, 1000) })
		a.awaitFailure(client.ErrExhausted, "the store is full")
		if partial := a.command.Output(); !strings.HasPrefix(w.undisturbedOutput(t), partial) || strings.Count(partial, "\n") != a.info().Done {
			t.Error("the failed attack did not print exactly the targets that were done")
		}
		if upload := c.User.Try("graph", "upload", generateGraph(c.User, 1), "--server", c.Addresses()); !strings.Contains(upload.Stderr, "the store is full") {
			t.Errorf("an upload to the full store gave %+v", upload)
		}
		scraps, err := filepath.Glob(filepath.Join(c.Store, "v1", "*", "*.tmp"))
		check(t, err)
		if len(scraps) > 0 {
			t.Errorf("the failed upload left %v", scraps)
		}

		finished := storedSegments(t, c.Store)
		makeRoom()
		w.checkOutput(t, a.jobs("resume"))
		finished.checkNotRecomputed(t)
	})
}

// The workers believe that they have far more memory than they are given, so training kills them.
func TestTaskThatCrashesWorkersFailsItsJob(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{Workers: 5, WorkerArgs: []string{"--max-memory=1TB"}, WorkerEnv: []string{"GOMAXPROCS=2"}})
	for _, p := range c.Workers {
		var pages int
		_, err := fmt.Sscan(readProc(t, p, "statm"), &pages)
		check(t, err)
		limit(t, p, unix.RLIMIT_AS, uint64(pages*os.Getpagesize())+512<<20)
	}
	c.User.Run("graph", "generate", "--nodes=100000", "--classes=4000", "--features=16", "--out=wide.gsg")
	attack := c.User.Launch("attack", "wide.gsg", "--targets=1", "--server", c.Addresses())
	if code, reason := attack.Wait(), "training the surrogate has crashed 4 workers"; code != 1 || !strings.Contains(attack.Log(), reason) {
		t.Fatalf("the attack exited with code %d, want 1 and the reason %q", code, reason)
	}
	// The fifth worker is spared.
	serverOf(c).attack(t, brief).finish()
}

func TestWorkerCachesStayBounded(t *testing.T) {
	parallelUnlessShort(t)
	const graphs, memoryBytes, diskBytes = 8, 4_000_000, 1_500_000
	c := clustertest.Start(t, clustertest.Options{})
	worker := c.AddWorker(fmt.Sprint("--max-memory=", memoryBytes), fmt.Sprint("--max-disk=", diskBytes))
	for seed := range graphs {
		c.User.Run("attack", generateGraph(c.User, seed), "--targets=1", "--server", c.Addresses())
		if cached := c.Metric(worker, "graphsiege_worker_cache_bytes"); cached == 0 || cached > memoryBytes {
			t.Fatalf("after graph %d the worker caches %v bytes", seed, cached)
		}
		if mapped := mappedReplicaBytes(t, worker); mapped == 0 || mapped > memoryBytes {
			t.Fatalf("after graph %d the worker maps %d bytes of replicas", seed, mapped)
		}
		if stored := directoryBytes(t, filepath.Join(worker.Dir, "replicas")); stored == 0 || stored > diskBytes {
			t.Fatalf("after graph %d the worker keeps %d bytes on disk", seed, stored)
		}
	}
	// The first graph has been dropped, and comes back.
	serverOf(c).attack(t, brief).finish()
}

func mappedReplicaBytes(t *testing.T, worker *clustertest.Process) (total uint64) {
	t.Helper()
	for line := range strings.Lines(readProc(t, worker, "maps")) {
		if strings.Contains(line, "/replicas/") {
			var from, to uint64
			_, err := fmt.Sscanf(line, "%x-%x", &from, &to)
			check(t, err)
			total += to - from
		}
	}
	return total
}

func directoryBytes(t *testing.T, dir string) (total int64) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		check(t, err)
		total += info.Size()
	}
	return total
}
