package cli_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

func TestOutputDoesNotDependOnTheCluster(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 6000 --edges 15000 --features 200 --seed 3")
	user.Run("attack", "graph.npz", "--budget", "1", "--save-surrogate", "w.npy")
	withoutSIMD := *user
	withoutSIMD.Env = []string{"GODEBUG=cpu.avx2=off"}

	cluster := clustertest.Start(t, clustertest.Options{Workers: 2})
	cluster.User.Run("graph", "upload", user.Home+"/graph.npz", "--name", "graph.npz", "--server", cluster.Addresses())
	cluster.User.Run("model", "upload", user.Home+"/w.npy", "--name", "w.npy", "--server", cluster.Addresses())

	jobs := []string{
		"--perturb both --influencers 3 --targets random:70",
		"--targets random:150",
		"--attackers 5,6,7 --targets 5,80,900 --budget 12 --only add",
	}
	if testing.Short() {
		jobs = jobs[:1]
	}
	for _, job := range jobs {
		base := strings.Fields("attack graph.npz --surrogate w.npy --json " + job)
		want := user.Run(slices.Concat(base, []string{"--workers", "1", "--shard", "targets"})...)
		if !strings.Contains(want, "add_edge") {
			t.Fatalf("%s flips nothing:\n%s", job, want)
		}
		for _, variant := range []struct {
			user  *clustertest.User
			flags string
		}{
			{user, "--workers 1 --shard candidates"},
			{user, "--workers 2 --shard candidates"},
			{user, "--workers 5 --shard candidates --exhaustive"},
			{user, "--workers 2 --shard targets --exhaustive"},
			{user, "--workers 5 --shard targets"},
			{&withoutSIMD, "--workers 5 --shard candidates"},
			{&withoutSIMD, "--workers 2 --exhaustive"},
			{cluster.User, "--shard candidates --server " + cluster.Addresses()},
			{cluster.User, "--shard targets --exhaustive --server " + cluster.Addresses()},
		} {
			if got := variant.user.Run(slices.Concat(base, strings.Fields(variant.flags))...); got != want {
				t.Errorf("%s: the output changes with %s %v", job, variant.flags, variant.user.Env)
			}
		}
	}
}

func TestSeedFixesTrainingAndTargets(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 800")
	first := user.Run("attack", "graph.npz", "--json", "--seed", "4", "--workers", "1")
	if user.Run("attack", "graph.npz", "--json", "--seed", "4", "--workers", "3") != first {
		t.Error("one seed gives two outputs")
	}
	if user.Run("attack", "graph.npz", "--json", "--seed", "5") == first {
		t.Error("two seeds give one output")
	}
}
