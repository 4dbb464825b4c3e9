//go:build linux

package bench_test

import (
	"bytes"
	"os"
	"os/exec"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

// A cost is what one process took, from its start to its exit.
type cost struct {
	wall, cpu time.Duration
	peakBytes int64
	flips     int
}

func run(b *testing.B, user *clustertest.User, args []string) cost {
	b.Helper()
	var stdout, stderr bytes.Buffer
	cmd := user.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%v: %s", err, &stderr)
	}
	state := cmd.ProcessState
	return cost{
		wall:      time.Since(start),
		cpu:       state.UserTime() + state.SystemTime(),
		peakBytes: state.SysUsage().(*syscall.Rusage).Maxrss << 10,
		flips:     bytes.Count(stdout.Bytes(), []byte(`"kind"`)),
	}
}

// measure runs a command as the benchmark's loop, and returns its mean cost.
func measure(b *testing.B, args []string) cost {
	b.Helper()
	user := clustertest.NewUser(b)
	clustertest.Binary(b)
	// A child's peak memory starts at its parent's, so that is reset.
	debug.FreeOSMemory()
	check(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	var total cost
	for b.Loop() {
		c := run(b, user, args)
		total = cost{total.wall + c.wall, total.cpu + c.cpu, max(total.peakBytes, c.peakBytes), c.flips}
	}
	total.wall, total.cpu = total.wall/time.Duration(b.N), total.cpu/time.Duration(b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(total.wall.Seconds(), "s")
	b.ReportMetric(total.cpu.Seconds(), "cpu-s")
	b.ReportMetric(float64(total.peakBytes)/1e6, "MB")
	if total.flips > 0 {
		b.ReportMetric(float64(total.flips), "flips")
	}
	return total
}

// comparePeer reports how many times less CPU a flip takes than a peer's. PEER in the environment
// names a program that takes METHOD GRAPH.npz WEIGHTS.npy TARGETS and prints its CPU seconds a flip.
func comparePeer(b *testing.B, ours cost, in input, method string, targets int) {
	b.Helper()
	peer := os.Getenv("PEER")
	if peer == "" {
		return
	}
	output, err := exec.Command(peer, method, in.graph, in.weights, strconv.Itoa(targets)).Output()
	if err != nil {
		b.Fatalf("the peer: %v", err)
	}
	seconds, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	if err != nil {
		b.Fatalf("the peer: %v", err)
	}
	b.ReportMetric(1000*seconds, method+"-ms/flip")
	b.ReportMetric(seconds/(ours.cpu.Seconds()/float64(ours.flips)), "x-"+method)
}

func BenchmarkAttack(b *testing.B) {
	b.Run("Cora/all", func(b *testing.B) {
		in := load(b, "Cora")
		ours := measure(b, in.attack("--targets all"))
		comparePeer(b, ours, in, "sga", 100)
		comparePeer(b, ours, in, "nettack", 5)
	})
	b.Run("Cora/all-both", func(b *testing.B) { measure(b, load(b, "Cora").attack("--targets all --perturb both")) })
	b.Run("Cora/defaults", func(b *testing.B) { measure(b, []string{"attack", load(b, "Cora").graph, "--json"}) })
	for _, name := range []string{"169k", "1M"} {
		const campaign = "--targets random:10000 --budget 5"
		b.Run(name+"/direct", func(b *testing.B) {
			in := load(b, name)
			comparePeer(b, measure(b, in.attack(campaign)), in, "sga", 3)
		})
		b.Run(name+"/influencers", func(b *testing.B) { measure(b, load(b, name).attack(campaign+" --influencers 5")) })
		b.Run(name+"/loading", func(b *testing.B) { measure(b, load(b, name).attack("--targets 0 --budget 1")) })
		b.Run(name+"/hub", func(b *testing.B) {
			in := load(b, name)
			measure(b, in.attack("--budget 100 --targets "+in.largestHub(b)))
		})
		b.Run(name+"/hub-influencers", func(b *testing.B) {
			in := load(b, name)
			measure(b, in.attack("--budget 100 --influencers 5 --targets "+in.largestHub(b)))
		})
		b.Run(name+"/defaults", func(b *testing.B) { measure(b, []string{"attack", load(b, name).graph, "--json"}) })
	}
}

func BenchmarkGenerate(b *testing.B) {
	measure(b, strings.Fields("graph generate --out big.npz "+shapes["1M"]))
}
