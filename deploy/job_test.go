package deploy_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
)

// A job is a small attack, with the output that an embedded run gives.
type job struct {
	args []string // of "graphsiege attack"
	want string
}

func newJob(t *testing.T) job {
	t.Helper()
	const targets = 300
	user := clustertest.NewUser(t)
	graph := filepath.Join(user.Home, "graph.npz")
	user.Run("graph", "generate", "--nodes", "300", "--features", "50", "--out", graph)
	j := job{args: []string{graph, "--targets", "all", "--budget", "2"}}
	if j.want = j.runAs(user); strings.Count(j.want, "\n") != targets {
		t.Fatalf("the embedded run printed:\n%s", j.want)
	}
	return j
}

func (j job) runAs(user *clustertest.User) string {
	return user.Run(append([]string{"attack", "--json"}, j.args...)...)
}

func (j job) checkOutput(t *testing.T, got string) {
	t.Helper()
	if got != j.want {
		t.Errorf("the cluster's %d lines differ from the embedded run's", strings.Count(got, "\n"))
	}
}

// awaitMembers returns once the user's cluster lists that many coordinators and workers.
func awaitMembers(t *testing.T, user *clustertest.User, coordinators, workers int, servers ...*server) {
	t.Helper()
	await(t, "every member to join", func() bool {
		status := user.Try("status", "--json")
		if status.Code != 0 {
			return false
		}
		cluster := decode[spec.Cluster](t, status.Stdout)
		return len(cluster.Coordinators) == coordinators && len(cluster.Workers) == workers
	}, servers...)
}
