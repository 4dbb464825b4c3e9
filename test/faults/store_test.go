package faults

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/wire"
)

func TestLeaderKilledWithStoreOnS3(t *testing.T) {
	parallelUnlessShort(t)
	s3 := clustertest.StartS3(t)
	c := clustertest.Start(t, clustertest.Options{Coordinators: 2, Workers: 2, Store: s3.URL, CoordinatorEnv: s3.Env})
	leader := c.Leader()
	a := serverOf(c).attack(t, byTargets)
	a.strike(leader.Kill)
	stored, _, _ := a.progress.now()
	a.finish()
	if computed := int(c.Metric(c.Leader(), "graphsiege_targets_total")); computed == 0 || computed > byTargets.targets-stored {
		t.Errorf("the new leader computed %d targets, though %d of %d were stored", computed, stored, byTargets.targets)
	}
}

func TestLostSurrogateIsTrainedAgain(t *testing.T) {
	parallelUnlessShort(t)
	c := clustertest.Start(t, clustertest.Options{Workers: 1})
	first := serverOf(c).attack(t, brief)
	first.finish()
	c.Workers[0].Terminate() // it holds a copy
	check(t, os.Remove(filepath.Join(c.Store, "v1", "artifacts", wire.DigestFileName(first.info().Surrogate))))
	c.AddWorker()
	first.attack(t, brief).finish()
}
