package faults

import (
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

// Its verdicts cover every trial, so one that is lost or run twice changes the output.
var retrainings = workload{targets: 240, audit: true}

func TestAuditOutlivesAWorkerAndItsLeader(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{Coordinators: 2, Workers: 2})
	a := serverOf(c).attack(t, retrainings)
	a.strike(func() {
		c.Workers[0].Kill()
		c.Leader().Terminate()
	})
	newcomer := c.AddWorker()
	a.finish()
	if searches(c, newcomer) == 0 {
		t.Error("the new worker got no work")
	}
}
