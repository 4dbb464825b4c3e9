package faults

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

// A workload takes a core a second or two, in dozens of segments, so that faults fit inside it.
type workload struct {
	plan       string
	targets    int
	cumulative bool
	audit      bool // its targets are then its trials
}

var (
	byTargets    = workload{plan: "targets", targets: 4000}
	byCandidates = workload{plan: "candidates", targets: 1000}
	brief        = workload{plan: "auto", targets: 20}

	bothPlans = []workload{byTargets, byCandidates}
)

// onBothPlans runs a scenario for each plan, side by side, each on a cluster of its own.
func onBothPlans(t *testing.T, options clustertest.Options, scenario func(*testing.T, *clustertest.Cluster, workload)) {
	t.Helper()
	for _, w := range bothPlans {
		t.Run(w.plan, func(t *testing.T) {
			t.Parallel()
			scenario(t, clustertest.Start(t, options), w)
		})
	}
}

// generateGraph writes a graph of about 650 kB, whose tables take about 1 MB more.
func generateGraph(user *clustertest.User, seed int) (path string) {
	path = filepath.Join(user.Home, fmt.Sprintf("graph-%d.gsg", seed))
	user.Run("graph", "generate", "--nodes=6000", "--edges=24000", "--features=64", fmt.Sprint("--seed=", seed), "--out", path)
	return path
}

// command returns the command line of the attack, with more arguments.
func (w workload) command(user *clustertest.User, more ...string) []string {
	if w.audit {
		return append([]string{
			"audit", generateGraph(user, 0), "--json", "--methods=nettack,rnd", "--splits=2", "--retrains=2", fmt.Sprint("--targets=random:", w.targets/8),
		}, more...)
	}
	return append([]string{
		"attack", generateGraph(user, 0), "--json", "--influencers=3", "--shard", w.plan, fmt.Sprint("--targets=random:", w.targets),
		fmt.Sprint("--cumulative=", w.cumulative),
	}, more...)
}

var undisturbed struct {
	sync.Mutex
	outputs map[workload]string
}

// undisturbedOutput is what an embedded run prints.
func (w workload) undisturbedOutput(t *testing.T) string {
	t.Helper()
	undisturbed.Lock()
	defer undisturbed.Unlock()
	if undisturbed.outputs == nil {
		undisturbed.outputs = map[workload]string{}
	}
	if undisturbed.outputs[w] == "" {
		user := clustertest.NewUser(t)
		flags, want := []string{"--shard=targets", "--workers=1"}, w.targets
		if w.audit {
			flags, want = nil, 2
		}
		output := user.Run(w.command(user, flags...)...)
		if lines := strings.Count(output, "\n"); lines != want {
			t.Fatalf("the undisturbed run has %d lines for %d targets", lines, w.targets)
		}
		undisturbed.outputs[w] = output
	}
	return undisturbed.outputs[w]
}

// checkOutput fails the test unless got is the undisturbed output, byte for byte.
func (w workload) checkOutput(t *testing.T, got string) {
	t.Helper()
	want := w.undisturbedOutput(t)
	if got == want {
		return
	}
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	i := 0
	for i < min(len(gotLines), len(wantLines))-1 && gotLines[i] == wantLines[i] {
		i++
	}
	t.Fatalf("the output has %d lines for %d targets, and differs from line %d:\n got %s\nwant %s",
		len(gotLines)-1, w.targets, i+1, gotLines[i], wantLines[i])
}
