//go:build linux

package bench_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

// BenchmarkTrain takes turns with PyTorch, on one core. Our CPU time is that of the command, less that
// of the same command with one epoch, since the peer's leaves out starting and reading too.
func BenchmarkTrain(b *testing.B) {
	for _, name := range []string{"Cora", "169k"} {
		b.Run(name, func(b *testing.B) {
			python, user := sharedtest.Python(b, "torch", "scipy"), clustertest.NewUser(b, "GOMAXPROCS=1")
			for _, file := range []string{"--out graph.gsg", "--out pyg.npz --layout pyg"} {
				user.Run(append([]string{"graph", "convert", load(b, name).graph, "--largest-component"}, strings.Fields(file)...)...)
			}
			train := strings.Fields("train graph.gsg --out m.safetensors")
			figures := map[string][]float64{}
			for b.Loop() {
				whole := run(b, user, train).cpu.Seconds()
				ours := (whole - run(b, user, append(train, "--epochs=1")).cpu.Seconds()) * 200 / 199
				figures["process-cpu-s"], figures["cpu-s"] = append(figures["process-cpu-s"], whole), append(figures["cpu-s"], ours)
				for _, variant := range []string{"tuned", "pruned"} {
					theirs := timePyTorch(b, python, filepath.Join(user.Home, "pyg.npz"), variant)
					figures[variant+"-s"], figures["x-"+variant] = append(figures[variant+"-s"], theirs), append(figures["x-"+variant], theirs/ours)
				}
			}
			b.ReportMetric(0, "ns/op")
			for unit, values := range figures {
				slices.Sort(values)
				b.ReportMetric(values[len(values)/2], unit)
			}
		})
	}
}

func timePyTorch(b *testing.B, python, graph, variant string) (seconds float64) {
	b.Helper()
	peer := exec.Command(python, "testdata/train_gcn.py", graph, variant)
	peer.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	output, err := peer.Output()
	check(b, err)
	var accuracy float64
	if _, err := fmt.Sscan(string(output), &seconds, &accuracy); err != nil || accuracy < 0.5 {
		b.Fatalf("PyTorch printed %q", output)
	}
	return seconds
}

// BenchmarkMethods attacks a trained GCN.
func BenchmarkMethods(b *testing.B) {
	for _, c := range []struct{ graph, flags string }{
		{"Cora", "--method nettack --targets all"},
		{"Cora", "--method fga --targets all"},
		{"Cora", "--method ig-jsma --targets random:200"},
		{"Cora", "--method gf-attack --targets all"},
		{"Cora", "--knowledge 0.1 --targets random:200"},
		{"169k", "--method nettack --targets random:10000"},
		{"169k", "--method rnd --targets random:10000"},
		{"169k", "--method fga --targets random:100"},
		{"169k", "--method ig-fgsm --targets random:20"},
		{"169k", "--method ig-jsma --targets random:20"},
		{"169k", "--knowledge 0.1 --targets random:100"},
	} {
		b.Run(c.graph+"/"+strings.Fields(c.flags)[1], func(b *testing.B) {
			in := load(b, c.graph)
			model := filepath.Join(inputDir, c.graph+".safetensors")
			if _, err := os.Stat(model); err != nil {
				clustertest.NewUser(b).Run("train", in.graph, "--out", model)
			}
			measure(b, append(in.attack("--budget 5 "+c.flags), "--model", model))
		})
	}
}

func BenchmarkAudit(b *testing.B) {
	measure(b, []string{"audit", load(b, "Cora").graph, "--report", "audit.html"})
}
