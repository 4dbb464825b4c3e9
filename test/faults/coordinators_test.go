package faults

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/internal/clustertest"
)

// segments maps the files of results in a store to their identity.
type segments map[string]os.FileInfo

func storedSegments(t *testing.T, store string) segments {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(store, "v1", "jobs", "*", "results-??????????"))
	check(t, err)
	if len(paths) == 0 {
		t.Fatal("the store holds no results")
	}
	found := segments{}
	for _, path := range paths {
		found[path], err = os.Stat(path)
		check(t, err)
	}
	return found
}

// checkNotRecomputed relies on the store, which writes each object as a new file.
func (s segments) checkNotRecomputed(t *testing.T) {
	t.Helper()
	for path, before := range s {
		after, err := os.Stat(path)
		check(t, err)
		if !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) {
			t.Errorf("%s was computed again", filepath.Base(path))
		}
	}
}

func TestLeaderKilled(t *testing.T) {
	t.Parallel()
	onBothPlans(t, clustertest.Options{Coordinators: 2, Workers: 2}, func(t *testing.T, c *clustertest.Cluster, w workload) {
		leader := c.Leader()
		a := serverOf(c).attack(t, w)
		a.strike(leader.Kill)
		finished := storedSegments(t, c.Store)
		a.finish()
		finished.checkNotRecomputed(t)
	})
}

func TestLeaderShutsDown(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{Coordinators: 2, Workers: 1})
	leader := c.Leader()
	a := serverOf(c).attack(t, byTargets)
	a.strike(leader.Terminate)
	a.finish()
}

func TestAllCoordinatorsKilled(t *testing.T) {
	parallelUnlessShort(t)
	onBothPlans(t, clustertest.Options{Coordinators: 2, Workers: 2}, func(t *testing.T, c *clustertest.Cluster, w workload) {
		a := serverOf(c).attack(t, w)
		a.strike(func() {
			for _, p := range c.Coordinators {
				p.Kill()
			}
		})
		finished := storedSegments(t, c.Store)
		c.Coordinators[1].Restart()
		a.finish()
		finished.checkNotRecomputed(t)
	})
}

func leaderAndStandby(c *clustertest.Cluster) (leader, standby *clustertest.Process) {
	if c.Leader() == c.Coordinators[0] {
		return c.Coordinators[0], c.Coordinators[1]
	}
	return c.Coordinators[1], c.Coordinators[0]
}

func TestDeposedLeaderWakes(t *testing.T) {
	parallelUnlessShort(t)
	onBothPlans(t, clustertest.Options{Coordinators: 2, Workers: 2}, func(t *testing.T, c *clustertest.Cluster, w workload) {
		old, successor := leaderAndStandby(c)
		a := serverOf(c).attack(t, w)
		a.strike(old.Pause)
		clustertest.Await(t, "the successor to store results", func() bool { return c.Metric(successor, "graphsiege_targets_total") > 0 })
		old.Wake()
		woke := time.Now()
		old.AwaitLog("no longer leader")
		if a.finish(); a.info().Ended.Before(woke) {
			t.Fatal("the job ended before the old leader woke")
		}

		// It is a sound standby again.
		successor.Terminate()
		a.attack(t, brief).finish()
	})
}

func TestEtcdLeaderKilled(t *testing.T) {
	parallelUnlessShort(t)
	onBothPlans(t, clustertest.Options{EtcdMembers: 3, Coordinators: 2, Workers: 2}, func(t *testing.T, c *clustertest.Cluster, w workload) {
		member := c.Etcd.Leader()
		a := serverOf(c).attack(t, w)
		a.strike(member.Kill)
		a.finish()
	})
}

// A machine that freezes or loses power closes no connection, so calls to it just hang.
func TestEtcdLeaderPaused(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{EtcdMembers: 3, Coordinators: 2, Workers: 2})
	member := c.Etcd.Leader()
	a := serverOf(c).attack(t, byTargets)
	a.strike(member.Pause)
	a.finish()
}

func TestEtcdAwayForLongerThanALease(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{Workers: 1})
	a := serverOf(c).attack(t, byTargets)
	a.strike(c.Etcd.Members[0].Kill)
	c.Coordinators[0].AwaitLog("no longer leader")
	c.Etcd.Members[0].Restart()
	a.finish()
}

func TestServeKilled(t *testing.T) {
	parallelUnlessShort(t)
	for _, w := range bothPlans {
		t.Run(w.plan, func(t *testing.T) {
			t.Parallel()
			s, process := serve(t)
			a := s.attack(t, w)
			a.strike(process.Kill)
			finished := storedSegments(t, filepath.Join(process.Dir, "store"))
			process.Restart()
			a.finish()
			finished.checkNotRecomputed(t)
		})
	}
}

func serve(t *testing.T, args ...string) (server, *clustertest.Process) {
	t.Helper()
	user := clustertest.NewUser(t)
	p := clustertest.Serve(t, user, append([]string{"--workers=2"}, args...)...)
	return server{user, p.Address, clustertest.NewClient(t, client.Config{Addresses: []string{p.Address}, Token: user.Token()})}, p
}
