package cli_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/graphsiege/graphsiege/engine/spec"
)

func TestCumulativeEqualsAttackingAndApplyingInTurn(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 400 --features 40")
	runLine(user, "attack graph.npz --budget 1 --save-surrogate w.npy")
	// A fresh run would take the links between features from the changed graph.
	const options = " --json --surrogate w.npy --budget 6 --perturb both --cooccurrence-test off"
	const job = "attack graph.npz --targets 5,80,5,200" + options
	got := decodeLines[spec.Result](t, runLine(user, job+" --cumulative --out all.parquet"))
	if cmp.Equal(got, decodeLines[spec.Result](t, runLine(user, job))) {
		t.Fatal("--cumulative changes nothing")
	}

	current := "graph.npz"
	for i, result := range got {
		want := decodeLines[spec.Result](t, runLine(user, "attack "+current+" --out one.jsonl --targets "+result.Target+options))[0]
		want.Degree = result.Degree // which is the original graph's
		if diff := cmp.Diff(want, result); diff != "" {
			t.Fatalf("target %d (-in turn +cumulative):\n%s", i, diff)
		}
		next := fmt.Sprintf("after-%d.gsg", i)
		runLine(user, "graph apply "+current+" one.jsonl --out "+next)
		current = next
	}
	runLine(user, "graph apply graph.npz all.parquet --out all.gsg")
	if !cmp.Equal(read(t, user.Home, "all.gsg"), read(t, user.Home, current)) {
		t.Error("applying the cumulative results gives another graph")
	}
}
