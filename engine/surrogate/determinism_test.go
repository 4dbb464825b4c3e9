package surrogate

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
)

func TestTrainDoesNotDependOnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	// Enough training nodes for every sum to span several tasks.
	for layout, g := range randomGraphs(t, 24_000) {
		t.Run(layout, func(t *testing.T) {
			split := reassigned(g.Split(0), graph.Test, graph.Train)
			runtime.GOMAXPROCS(1)
			want := mustTrain(t, g, split)
			runtime.GOMAXPROCS(5)
			if !mat.Equal(mustTrain(t, g, split), want) {
				t.Error("5 cores gave other weights than 1")
			}
		})
	}
}

// The kernels are chosen when a process starts, so the test runs itself again without AVX2.
func TestTrainDoesNotDependOnAVX2(t *testing.T) {
	const wantVariable = "SURROGATE_TEST_DIGEST"
	hash := sha256.New()
	for seed, layout := range layouts {
		g := build(t, randomParts(uint64(seed), 600, layout))
		hash.Write(dataset.EncodeWeights(mustTrain(t, g, g.Split(0))))
	}
	digest := fmt.Sprintf("%x", hash.Sum(nil))
	if want, isChild := os.LookupEnv(wantVariable); isChild {
		if digest != want {
			t.Errorf("the weights have digest %s, want %s", digest, want)
		}
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "GODEBUG=cpu.avx2=off", wantVariable+"="+digest)
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("without AVX2: %v\n%s", err, output)
	}
}
