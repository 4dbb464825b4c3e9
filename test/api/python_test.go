package api_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

// A pythonUser has graphsiege and Python, in one folder.
type pythonUser struct {
	*clustertest.User
	t      *testing.T
	python string
}

func newPythonUser(t *testing.T) pythonUser {
	t.Helper()
	if testing.Short() {
		t.Skip("PyTorch is slow to start")
	}
	t.Parallel()
	python := sharedtest.Python(t, "scipy", "pandas", "pyarrow", "networkx", "torch_geometric")
	return pythonUser{User: clustertest.NewUser(t), t: t, python: python}
}

func (u pythonUser) runPython(args ...string) string {
	u.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(u.python, args...)
	cmd.Dir, cmd.Stderr = u.Home, &stderr
	output, err := cmd.Output()
	if err != nil {
		u.t.Fatalf("%v\n%s", err, &stderr)
	}
	return strings.TrimSpace(string(output))
}

func (u pythonUser) runScript(name string) string {
	u.t.Helper()
	return u.runPython(filepath.Join(sharedtest.Root(), "test", "api", "testdata", name))
}

// runLines runs commands that begin with graphsiege, and returns the output of the last.
func (u pythonUser) runLines(commands string) (stdout string) {
	u.t.Helper()
	for line := range strings.Lines(commands) {
		stdout = u.Run(strings.Fields(line)[1:]...)
	}
	return stdout
}

func TestPythonManual(t *testing.T) {
	user, m := newPythonUser(t), readManual(t, "python.md")
	check(t, os.Symlink(sharedtest.Path(t, "data/graphs/cora.npz"), filepath.Join(user.Home, "cora.npz")))

	blocks := m.section(t, "From PyTorch Geometric", 2)
	user.runPython("-c", blocks[0])
	if output := user.runLines(blocks[1]); !strings.Contains(output, "34 nodes, 78 edges, 34 features, 4 classes") {
		t.Errorf("the attack on Zachary's karate club printed:\n%s", output)
	}
	blocks = m.section(t, "Your own model", 2)
	user.runPython("-c", blocks[0])
	if output := user.runLines(blocks[1]); !strings.Contains(output, "The model gives the outputs in sage.npy") || !strings.Contains(output, "CONTROL") {
		t.Errorf("the audit of a model from PyTorch printed:\n%s", output)
	}
	for _, heading := range []string{"Back to PyTorch Geometric", "Back to SciPy and DeepRobust"} {
		blocks := m.section(t, heading, 2)
		user.runLines(blocks[0])
		var theirs, ours float64
		output := user.runPython("-c", blocks[1])
		if _, err := fmt.Sscan(output, &theirs, &ours); err != nil || !(math.Abs(theirs-ours) < 1e-4) {
			t.Errorf("%s printed %q, want the same margin twice", heading, output)
		}
	}
	m.checkAllRead(t)
}

func TestPythonWritesGraphsAndRecomputesEveryMargin(t *testing.T) {
	user := newPythonUser(t)
	user.runScript("write_graph.py")

	const graph = "edges.parquet --nodes nodes.parquet"
	native := func(source string) string {
		user.runLines("graphsiege graph convert --out graph.gsg " + source)
		data, err := os.ReadFile(filepath.Join(user.Home, "graph.gsg"))
		check(t, err)
		return string(data)
	}
	want := native(graph)
	for _, source := range []string{
		"edges.csv.gz --nodes nodes.csv.gz", "edges.parquet --nodes indexed.parquet", "graph.graphml", "graph.gml --id-column label",
	} {
		if native(source) != want {
			t.Errorf("%s gives another graph than %s", source, graph)
		}
	}

	const attack = "graphsiege attack graph.gsg --targets random:40 --budget 4 --perturb both --cumulative --save-surrogate W.npy --out "
	user.runLines(attack + "results.jsonl\n" + attack + "results.csv\n" + attack + `results.parquet
graphsiege graph convert graph.gsg --layout pyg --out clean.npz
graphsiege graph apply graph.gsg results.parquet --layout pyg --out attacked.npz
graphsiege graph apply graph.gsg results.csv --out attacked.csv`)
	if compared, _ := strconv.Atoi(user.runScript("check_exports.py")); compared < 100 {
		t.Errorf("Python compared %d margins, want 100 or more", compared)
	}
}
