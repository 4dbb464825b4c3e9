// Package faults proves, with real processes on loopback, that a cluster neither loses nor doubles
// nor strands work, and that it answers no stranger.
//
// A fault fires when a job has finished a given share of its targets. The job must then print the
// same bytes as an undisturbed embedded run. With -v, each test logs how long its job stalled.
package faults

import (
	"flag"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

func TestMain(m *testing.M) {
	// Scenarios mostly wait for leases to end, so more can run at once than there are cores. The
	// command line is parsed later, and can override this.
	if err := flag.Set("test.parallel", "8"); err != nil {
		panic(err)
	}
	clustertest.Main(m)
}

// parallelUnlessShort starts a test that is not in the subset for -short.
func parallelUnlessShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("not in the short subset")
	}
	t.Parallel()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
