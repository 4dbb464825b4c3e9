package cli_test

import (
	"bytes"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/internal/clustertest"
)

func TestBadInputExitsWithItsCause(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 300 --features 20 --classes 3")
	user.Run(strings.Fields("graph generate --out dense.npz --nodes 300 --features 4 --dense")...)
	user.Run(strings.Fields("graph generate --out bare.gsg --nodes 300 --features 0")...)
	user.Run(strings.Fields("graph generate --out one.npz --nodes 300 --classes 1")...)
	whole, native := read(t, user.Home, "graph.npz"), read(t, user.Home, "bare.gsg")
	write(t, user, "cut.npz", whole[:len(whole)/2])
	write(t, user, "cut.gsg", native[:len(native)/2])
	write(t, user, "empty.npz", nil)
	write(t, user, "table.csv", []byte("1,2\n3,4\n"))
	weights := mat.NewDense(20, 3, nil)
	write(t, user, "claims.npy", bytes.Replace(dataset.EncodeWeights(weights), []byte("(20,"), []byte("(99,"), 1))
	write(t, user, "shape.npy", dataset.EncodeWeights(mat.NewDense(3, 20, nil)))
	weights.Set(4, 1, math.NaN())
	write(t, user, "nan.npy", dataset.EncodeWeights(weights))
	before := files(t, user)

	for command, cause := range map[string]string{
		"attack":                                         "GRAPH is missing",
		"attack absent.npz":                              "absent.npz",
		"attack cut.npz":                                 "truncated",
		"attack cut.gsg":                                 "truncated",
		"attack empty.npz":                               "empty",
		"attack one.npz":                                 "one class only",
		"attack dense.npz --perturb features":            "0 or 1",
		"attack bare.gsg --perturb both":                 "has none",
		"attack graph.npz --surrogate shape.npy":         "3 x 20, but the graph needs 20 x 3",
		"attack graph.npz --surrogate nan.npy":           "NaN",
		"attack graph.npz --surrogate claims.npy":        "claims.npy",
		"attack graph.npz --targets 300":                 `target "300" is not in the graph`,
		"attack graph.npz --targets ,":                   "empty",
		"attack graph.npz --targets @absent":             "absent",
		"attack graph.npz --targets @table.csv":          "line 2",
		"attack graph.npz --targets random:301":          "301 random targets",
		"attack graph.npz --targets all --targets 3":     "once",
		"attack graph.npz --budget 0":                    "not a budget",
		"attack graph.npz --target-class 7":              "0, 1, 2",
		"attack graph.npz --attackers 1 --frozen 1":      "both an attacker and frozen",
		"attack graph.npz --attackers 1 --influencers 2": "not both",
		"attack graph.npz --cooccurrence-test off":       "does not apply",
		"attack graph.npz --degree-test -1":              "above 0",
		"attack graph.npz --detach":                      "does not apply without --server",
		"attack graph.npz --workers 0":                   "from 1",
		"attack graph.npz --save-surrogate no/w.npy":     "cannot write no/w.npy",
		"attack graph.npz --server nowhere":              "host:port",
		"graph generate --out g.txt":                     ".gsg, .npz or .csv",
		"graph generate --out g.npz --nodes 3 --edges 9": "edges",
		"attack graph.npz --surrogate=":                  "--surrogate is empty",
		"attack graph.npz --save-surrogate ./graph.npz":  "is an input",
		"graph frobnicate":                               "unknown command",
		"jobs resume ../..":                              "no interrupted run",
		"status":                                         "--server",
		"worker --data-dir d":                            "--etcd is required",
	} {
		got := user.Try(strings.Fields(command)...)
		if got.Code != 2 || !strings.Contains(got.Stderr, cause) || got.Stdout != "" {
			t.Errorf("graphsiege %s: %+v; want code 2 and %q", command, got, cause)
		}
	}
	if after := files(t, user); !slices.Equal(after, before) {
		t.Errorf("the failures left files behind: %v", after)
	}
}

func TestSmallFileThatClaimsBillionsOfFeaturesIsRefused(t *testing.T) {
	t.Parallel()
	g, _, err := graph.Build(graph.Parts{
		Nodes:    2,
		Features: graph.Features{Columns: 2e9, Starts: []int64{0, 1, 2}, Indices: []int32{0, 1}},
		Labels:   []int32{0, 1},
		Classes:  []string{"a", "b"},
	})
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(g.Encode())
	if err != nil {
		t.Fatal(err)
	}
	user := clustertest.NewUser(t)
	write(t, user, "wide.gsg", data)
	server := clustertest.Serve(t, user, "--max-memory", "1GB")
	if got := user.Try("attack", "wide.gsg", "--server", server.Address); got.Code != 1 || !strings.Contains(got.Stderr, "the worker may use 1.0 GB") {
		t.Errorf("got %+v", got)
	}

	// The server lives on, and keeps a model from taking a graph's name.
	write(t, user, "w.npy", dataset.EncodeWeights(mat.NewDense(1, 2, nil)))
	user.Run("graph", "upload", "wide.gsg", "--name", "wide", "--server", server.Address)
	if got := user.Try("model", "upload", "w.npy", "--name", "wide", "--server", server.Address); got.Code != 2 || !strings.Contains(got.Stderr, "name of a graph") {
		t.Errorf("got %+v", got)
	}
}
