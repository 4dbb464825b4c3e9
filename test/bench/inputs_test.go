//go:build linux

// Package bench_test times the built program. docs/benchmarks.md has the method and the figures.
package bench_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

// inputDir holds the generated graphs and their surrogates, for all the benchmarks.
var inputDir string

func TestMain(m *testing.M) {
	var err error
	if inputDir, err = os.MkdirTemp("", "graphsiege-bench-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(inputDir) //nolint:errcheck // only temporary files are left
	clustertest.Main(m)
}

// An input is a graph file with a surrogate.
type input struct{ graph, weights string }

var shapes = map[string]string{
	"169k": "--nodes 169343 --edges 1140000 --classes 40 --features 128 --dense",
	"1M":   "--nodes 1000000 --edges 10000000 --classes 16 --features 32 --dense",
}

// load returns Cora, or a generated graph. SEED in the environment picks another graph of that shape.
func load(b *testing.B, name string) input {
	b.Helper()
	if name == "Cora" {
		return input{sharedtest.Path(b, "data/graphs/cora.npz"), sharedtest.Path(b, "reference/cora.weights.npy")}
	}
	in := input{filepath.Join(inputDir, name+".npz"), filepath.Join(inputDir, name+".npy")}
	if _, err := os.Stat(in.weights); err != nil {
		user := clustertest.NewUser(b)
		user.Run(append([]string{"graph", "generate", "--out", in.graph, "--seed", cmp.Or(os.Getenv("SEED"), "1")}, strings.Fields(shapes[name])...)...)
		user.Run("attack", in.graph, "--targets", "0", "--save-surrogate", in.weights)
	}
	return in
}

func (in input) attack(flags string) []string {
	return append([]string{"attack", in.graph, "--surrogate", in.weights, "--json"}, strings.Fields(flags)...)
}

func (in input) largestHub(b *testing.B) string {
	b.Helper()
	g, _, err := dataset.ReadGraph(in.graph, dataset.Options{})
	if err != nil {
		b.Fatal(err)
	}
	var hub int32
	for v := range int32(g.Nodes()) {
		if g.Degree(v) > g.Degree(hub) {
			hub = v
		}
	}
	return g.ID(hub)
}
