package cli_test

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
)

func runLine(user *clustertest.User, line string) string { return user.Run(strings.Fields(line)...) }

func checkRefused(t *testing.T, user *clustertest.User, line, words string) {
	t.Helper()
	before := files(t, user)
	if got := user.Try(strings.Fields(line)...); got.Code != 2 || !strings.Contains(got.Stderr, words) {
		t.Errorf("%s: %+v, want code 2 and %q", line, got, words)
	}
	if after := files(t, user); !slices.Equal(before, after) {
		t.Errorf("%s: the files were %v, and are %v", line, before, after)
	}
}

func readNative(t *testing.T, user *clustertest.User, name string) *graph.Graph {
	t.Helper()
	g, err := graph.Decode(read(t, user.Home, name))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func holdsFlip(g *graph.Graph, f spec.Flip) bool {
	node, _ := g.Lookup(f.Node)
	if other, _ := g.Lookup(f.Other); f.Kind.OfEdge() {
		return g.HasEdge(node, other) == f.Kind.Adds()
	}
	own, _ := g.Features().Row(node)
	return slices.Contains(own, int32(*f.Feature)) == f.Kind.Adds()
}

func TestResultsInEveryFormatGiveTheSameGraph(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 600 --features 50")
	const job = "attack graph.npz --perturb both --influencers 2 "
	printed := runLine(user, job+"--json --out r.jsonl")
	if printed != string(read(t, user.Home, "r.jsonl")) {
		t.Error("the file differs from what --json prints")
	}
	runLine(user, "graph apply graph.npz r.jsonl --out want.gsg")
	for _, name := range []string{"r.csv", "r.parquet"} {
		if prose := runLine(user, job+"--out "+name); !strings.Contains(prose, "Broke ") || strings.Contains(prose, "TARGET") {
			t.Errorf("with --out, stdout has:\n%s", prose)
		}
		write(t, user, "results", read(t, user.Home, name)) // the name does not tell the format
		runLine(user, "graph apply graph.npz results --out got.gsg")
		if !bytes.Equal(read(t, user.Home, "got.gsg"), read(t, user.Home, "want.gsg")) {
			t.Errorf("%s gives another graph", name)
		}
	}

	results := slices.DeleteFunc(decodeLines[spec.Result](t, printed), func(r spec.Result) bool { return len(r.Flips) == 0 })
	runLine(user, "graph apply graph.npz r.csv --out one.gsg --target "+results[0].Target)
	all, one := readNative(t, user, "want.gsg"), readNative(t, user, "one.gsg")
	for _, r := range results {
		for _, f := range r.Flips {
			if !holdsFlip(all, f) {
				t.Errorf("%v is missing", f)
			}
		}
	}
	if !holdsFlip(one, results[0].Flips[0]) || holdsFlip(one, results[1].Flips[0]) {
		t.Error("--target does not choose the flips of one target")
	}
}

func TestOutIsRefusedBeforeAnyWork(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 200")
	for _, name := range []string{"ids.csv", "edges.csv", "edges.nodes.csv", "split.json", "folder/raw/edge.csv"} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(user.Home, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		write(t, user, name, []byte("1\n"))
	}
	for line, words := range map[string]string{
		"attack graph.npz --out r.xlsx":                              ".jsonl, .csv or .parquet",
		"jobs results J --out r.txt":                                 ".jsonl, .csv or .parquet",
		"attack graph.npz --out missing/r.csv":                       "cannot write",
		"attack edges.csv --out ./edges.csv":                         "an input",
		"attack edges.csv --out edges.nodes.csv":                     "an input",
		"attack folder --out folder/raw/edge.csv":                    "an input",
		"attack graph.npz --split split.json --out split.json":       "an input",
		"attack graph.npz --targets @ids.csv --out ids.csv":          "an input",
		"attack graph.npz --save-surrogate r.csv --out r.csv":        "the same file",
		"attack graph.npz --server 127.0.0.1:1 --detach --out r.csv": "--detach",
		"jobs resume J --server 127.0.0.1:1 --detach --out r.csv":    "--detach",
		"attack graph.npz --targets nobody --out r.csv":              "not in the graph",
		"attack graph.npz --cumulative --shard candidates":           "cannot shard the candidates",
	} {
		checkRefused(t, user, line, words)
	}
}

func TestApplyRefusesResultsThatDoNotFit(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 300")
	runLine(user, "graph generate --nodes 300 --seed 1 --out other.npz")
	runLine(user, "attack graph.npz --out r.csv")
	whole := read(t, user.Home, "r.csv")
	write(t, user, "cut.csv", whole[:len(whole)-20])
	for line, words := range map[string]string{
		"other.npz r.csv --out g.npz":                 "another graph",
		"graph.npz cut.csv --out g.npz":               "cut.csv: line 41",
		"graph.npz r.csv --out g.npz --target nobody": `no result has the target "nobody"`,
		"graph.npz missing.csv --out g.npz":           "no such file",
		"graph.npz r.csv --out r.csv":                 "an input",
	} {
		checkRefused(t, user, "graph apply "+line, words)
	}
}

func TestOutOfAnInterruptedRunAppearsOnlyOnceItIsResumed(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 6000 --features 100")

	const job = "attack graph.npz --targets random:3000 --cumulative --budget 8 --json "
	want := runLine(user, job+"--workers 3")

	process := user.Command(strings.Fields(job + "--exhaustive --out r.jsonl")...)
	stdout, err := process.StdoutPipe()
	if err := cmp.Or(err, process.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Process.Kill() })
	if _, err := stdout.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	stop(t, process, stdout, os.Interrupt)
	stopped := decodeLines[spec.Job](t, runLine(user, "jobs list --json"))[0]
	if stopped.Done == 3000 {
		t.Fatal("the job ended before it was interrupted")
	}
	partial := user.Try("jobs", "results", stopped.ID, "--out", "r.jsonl")
	if partial.Code != 1 || slices.ContainsFunc(files(t, user), func(name string) bool { return strings.Contains(name, "r.jsonl") }) {
		t.Errorf("part of the results: %+v, leaving %v", partial, files(t, user))
	}
	user.Run("jobs", "resume", stopped.ID, "--out", "r.jsonl")
	if string(read(t, user.Home, "r.jsonl")) != want {
		t.Error("the resumed run differs")
	}
}
