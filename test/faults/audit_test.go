package faults

import (
	"strings"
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

func TestShortMemoryEndsInAnAnswerOrARefusal(t *testing.T) {
	parallelUnlessShort(t)
	user := clustertest.NewUser(t)
	user.Run(strings.Fields("graph generate --out g.gsg --nodes 1000 --features 8 --dense --classes 20")...)
	codes := map[int]bool{}
	for _, limit := range []string{"1MB", "1.5MB", "3MB", "6MB", "8MB", "12MB", "24MB"} {
		server := clustertest.Serve(t, clustertest.NewUser(t, "GRAPHSIEGE_TOKEN=0123456789abcdef"), "--workers=1", "--max-memory", limit)
		user.Env = []string{"GRAPHSIEGE_TOKEN=0123456789abcdef", "GRAPHSIEGE_SERVER=" + server.Address}
		for _, job := range []string{"audit --splits 2 --retrains 1 --methods fga", "attack --method gf-attack --influencers 40"} {
			got := user.Try(strings.Fields(job + " g.gsg --targets 1,2 --budget 1")...)
			if codes[got.Code] = true; got.Code != 0 && !strings.Contains(got.Stderr, "the worker may use") {
				t.Errorf("%s within %s: %+v", job, limit, got)
			}
		}
		server.Terminate()
	}
	if !codes[0] || !codes[1] {
		t.Errorf("the exit codes are %v, so the limits lie on one side", codes)
	}
}
