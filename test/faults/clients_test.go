package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/internal/clustertest"
)

func TestClientReattachesAtAnOffset(t *testing.T) {
	t.Parallel()
	c := clustertest.Start(t, clustertest.Options{Workers: 1})
	a := serverOf(c).attack(t, byTargets)
	a.strike(func() {
		c.Workers[0].Pause() // the job must not run out while the command catches up
		defer c.Workers[0].Wake()
		clustertest.Await(t, "two results", func() bool { return strings.Count(a.command.Output(), "\n") >= 2 })
		a.command.Kill()
	})
	// Dropping the last whole line puts the offset inside a segment.
	lines := strings.SplitAfter(a.command.Output(), "\n")
	kept := lines[:len(lines)-2]
	rest := a.jobs("results", fmt.Sprint("--offset=", len(kept)))
	a.workload.checkOutput(t, strings.Join(kept, "")+rest)
	a.checkStruckMidJob()
}

func TestCancelThenResume(t *testing.T) {
	parallelUnlessShort(t)
	onBothPlans(t, clustertest.Options{Workers: 2}, func(t *testing.T, c *clustertest.Cluster, w workload) {
		a := serverOf(c).attack(t, w)
		a.strike(func() { check(t, a.job.Cancel(t.Context())) })
		a.awaitFailure(client.ErrAborted, "was canceled")
		c.Leader().AwaitLog("job left off")
		finished := storedSegments(t, c.Store)
		w.checkOutput(t, a.jobs("resume"))
		finished.checkNotRecomputed(t)
	})
}

// A leader that has yet to hear of the cancellation goes on storing results.
func TestDeletedJobLeavesNoFiles(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{Coordinators: 2, Workers: 2})
	leader, standby := leaderAndStandby(c)
	s := server{c.User, standby.Address, clustertest.NewClient(t, client.Config{Addresses: []string{standby.Address}, Token: c.ClientToken})}
	a := s.attack(t, byTargets)
	a.strike(leader.Pause)
	check(t, a.job.Cancel(t.Context()))
	check(t, a.job.Delete(t.Context()))
	leader.Wake()
	leader.AwaitLog("job left off")
	left, err := os.ReadDir(filepath.Join(c.Store, "v1", "jobs"))
	check(t, err)
	if len(left) > 0 {
		t.Errorf("the store still holds %v", left)
	}
}
