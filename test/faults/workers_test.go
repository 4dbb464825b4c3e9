package faults

import (
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/membership"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

func TestWorkerKilled(t *testing.T) {
	t.Parallel()
	onBothPlans(t, clustertest.Options{Workers: 2}, func(t *testing.T, c *clustertest.Cluster, w workload) {
		a := serverOf(c).attack(t, w)
		a.strike(c.Workers[0].Kill)
		a.finish()
		if tasks(c, c.Leader(), "crashed", "lost") == 0 {
			t.Error("no task was lost with the worker")
		}
	})
}

func TestWorkerPaused(t *testing.T) {
	parallelUnlessShort(t)
	onBothPlans(t, clustertest.Options{Workers: 2}, func(t *testing.T, c *clustertest.Cluster, w workload) {
		a := serverOf(c).attack(t, w)
		a.strike(c.Workers[0].Pause)
		a.finish()

		// It wakes without a lease, joins again, and can do a job alone.
		c.Leader().AwaitLog("worker left")
		c.Workers[0].Wake()
		c.Workers[1].Terminate()
		a.attack(t, brief).finish()
	})
}

func TestWorkerJoins(t *testing.T) {
	parallelUnlessShort(t)
	onBothPlans(t, clustertest.Options{Workers: 1}, func(t *testing.T, c *clustertest.Cluster, w workload) {
		a := serverOf(c).attack(t, w)
		a.strike(func() {
			// The job must not run out while the newcomer starts.
			c.Workers[0].Pause()
			defer c.Workers[0].Wake()
			c.AddWorker()
		})
		a.finish()
		if searches(c, c.Workers[1]) == 0 {
			t.Error("the new worker got no work")
		}
	})
}

func TestWorkerDrains(t *testing.T) {
	parallelUnlessShort(t)
	onBothPlans(t, clustertest.Options{Workers: 2, WorkerArgs: []string{"--grace", clustertest.HangTimeout.String()}}, func(t *testing.T, c *clustertest.Cluster, w workload) {
		a := serverOf(c).attack(t, w)
		a.strike(c.Workers[0].Terminate)
		a.finish()
		if cut := tasks(c, c.Leader(), "crashed"); cut > 0 {
			t.Errorf("the drain cut off %v tasks", cut)
		}
	})
}

// A worker that keeps its lease and never answers is noticed only by the lateness of its tasks.
func TestLateTasksAreSentAgain(t *testing.T) {
	parallelUnlessShort(t)
	onBothPlans(t, clustertest.Options{Workers: 1}, func(t *testing.T, c *clustertest.Cluster, w workload) {
		status, err := c.Client().Status(t.Context())
		check(t, err)
		listener, err := net.Listen("tcp", clustertest.ReserveAddress(t))
		check(t, err)
		var swallowed atomic.Int64
		mute := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
			swallowed.Add(1)
			<-stream.Context().Done()
			return stream.Context().Err()
		}))
		var running sync.WaitGroup
		t.Cleanup(running.Wait)
		defer mute.Stop()
		running.Go(func() { _ = mute.Serve(listener) })

		a := serverOf(c).attack(t, w)
		a.strike(func() {
			member := &pb.Member{Id: "mute", Address: listener.Addr().String(), Version: status.Version, Slots: 1}
			running.Go(func() { membership.Join(t.Context(), c.Etcd.Client, slog.New(slog.DiscardHandler), member, nil, nil) })
		})
		a.finish()
		if swallowed.Load() == 0 {
			t.Error("the mute worker got no task")
		}
	})
}

func TestCorruptReplicaIsFetchedAgain(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{Workers: 1})
	worker := c.Workers[0]
	a := serverOf(c).attack(t, byTargets)
	a.strike(worker.Kill)
	replica := filepath.Join(worker.Dir, "replicas", wire.DigestFileName(a.info().Graph))
	data, err := os.ReadFile(replica)
	check(t, err)
	data[len(data)/2] ^= 1
	check(t, os.Chmod(replica, 0o600))
	check(t, os.WriteFile(replica, data, 0o600))
	worker.Restart()
	a.finish()
	worker.AwaitLog("a cached replica is corrupt")
}

func TestReplicaChangedWhileInUseIsFetchedAgain(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{Workers: 1})
	worker := c.Workers[0]
	a := serverOf(c).attack(t, byTargets)
	a.strike(func() {
		replica := filepath.Join(worker.Dir, "replicas", wire.DigestFileName(a.info().Graph))
		check(t, os.Chmod(replica, 0o600))
		f, err := os.OpenFile(replica, os.O_WRONLY, 0)
		check(t, err)
		defer f.Close()
		// Zeros in the lists of neighbours are valid nodes, so only the results would show them.
		const headerBytes, offsetBytes = 120, 8
		_, err = f.WriteAt(make([]byte, 4096), headerBytes+offsetBytes*int64(a.info().Overview.Graph.Nodes+1))
		check(t, err)
	})
	a.finish()
	worker.AwaitLog("a cached replica is corrupt")
}

func TestWorkerWithBrokenDiskIsPassedOver(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{Workers: 1})
	replicas := filepath.Join(c.Workers[0].Dir, "replicas")
	check(t, os.Remove(replicas))
	check(t, os.WriteFile(replicas, nil, 0o600))
	c.AddWorker()
	serverOf(c).attack(t, brief).finish()
	if tasks(c, c.Leader(), "refused") == 0 {
		t.Error("the broken worker got no task")
	}
}

func TestJobWaitsForWorkers(t *testing.T) {
	t.Parallel()
	c := clustertest.Start(t, clustertest.Options{})
	a := serverOf(c).attack(t, brief)
	a.command.AwaitLog("is waiting: no workers have joined")
	c.AddWorker()
	a.finish()
	if waiting := a.info().Waiting; waiting != "" {
		t.Errorf("the finished job is waiting: %s", waiting)
	}
}

func TestWorkerOfOtherVersionIsTurnedAway(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{})
	other := c.AddWorkerOfOtherVersion()
	a := serverOf(c).attack(t, brief)
	a.command.AwaitLog(other.Address + " runs version " + clustertest.OtherVersion)
	c.AddWorker()
	a.finish()
	if sent := tasks(c, c.Leader(), "deferred") + searches(c, other); sent > 0 {
		t.Errorf("the worker of another version got %v tasks", sent)
	}
}

const tooLittleMemory = "--max-memory=1MB"

func TestWorkerTooSmall(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{})
	small := c.AddWorker(tooLittleMemory)
	s := serverOf(c)
	s.attack(t, brief).awaitFailure(client.ErrExhausted, "no worker can hold this job")

	c.AddWorker()
	refused := tasks(c, c.Leader(), "refused")
	s.attack(t, byTargets).finish()
	if tasks(c, c.Leader(), "refused") == refused || searches(c, small) > 0 {
		t.Error("the small worker was not tried and then passed over")
	}
}

func TestJobOutlastsTheOnlyWorkerLargeEnough(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{Workers: 1})
	c.AddWorker(tooLittleMemory)
	a := serverOf(c).attack(t, byTargets)
	a.strike(c.Workers[0].Terminate)
	a.command.AwaitLog("of memory, and the worker may use")
	c.Workers[0].Restart()
	a.finish()
}
