package modelfile_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/modelfile"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

// A torchCase is a file that testdata/cases.py has saved or loaded.
type torchCase struct {
	File    string
	Options modelfile.Options
	Logits  [][]float64
	Assumes string // words of one assumption
	Error   string // words of the refusal, if the file is not to be read
}

func TestAgainstPyTorch(t *testing.T) {
	if testing.Short() {
		t.Skip("PyTorch starts slowly")
	}
	python, folder := sharedtest.Python(t, "torch", "torch_geometric", "safetensors"), t.TempDir()
	const ours = "ours_every_kind.safetensors"
	if err := os.WriteFile(filepath.Join(folder, ours), modelfile.Encode(everyKind()), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.CommandContext(t.Context(), python, "testdata/cases.py", folder).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var cases []torchCase
	if err := json.Unmarshal(readFile(t, filepath.Join(folder, "cases.json")), &cases); err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(cases, func(c torchCase) bool { return c.File == ours }) {
		t.Error("PyTorch did not load our own file")
	}
	g := readGraph(t, filepath.Join(folder, "graph.npz"))
	for _, c := range cases {
		t.Run(c.File, func(t *testing.T) {
			path := filepath.Join(folder, c.File)
			m, err := modelfile.Read(path, c.Options)
			if c.Error != "" {
				checkRefusal(t, err, path, c.Error)
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(strings.Join(m.Assumed, " "), c.Assumes) {
				t.Errorf("assumed %q, want %q", m.Assumed, c.Assumes)
			}
			checkLogits(t, m, g, slices.Concat(c.Logits...))
			checkRoundTrip(t, m)
		})
	}
}
