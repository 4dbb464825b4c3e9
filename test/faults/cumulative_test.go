package faults

import (
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

var inTurn = workload{plan: "auto", targets: 2000, cumulative: true}

func TestCumulativeJobMovesToAnotherWorker(t *testing.T) {
	t.Parallel()
	c := clustertest.Start(t, clustertest.Options{Workers: 1})
	a := serverOf(c).attack(t, inTurn)
	a.strike(c.Workers[0].Kill)
	newcomer := c.AddWorker()
	a.finish()
	if searches(c, newcomer) == 0 {
		t.Error("the new worker got no work")
	}
}

func TestCumulativeJobIsResumedByWorkersThatLostIt(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{Workers: 2})
	a := serverOf(c).attack(t, inTurn)
	a.strike(func() { check(t, a.job.Cancel(t.Context())) })
	if done := a.info().Done; done == inTurn.targets {
		t.Fatal("the job ended before it was cancelled")
	}
	for _, worker := range c.Workers {
		worker.Kill()
		worker.Restart()
	}
	inTurn.checkOutput(t, a.jobs("resume"))
}
