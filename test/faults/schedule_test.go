package faults

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

var (
	schedules = flag.Int("schedules", 2, "how many random fault schedules to run")
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first schedule")
)

// A seed fixes a cluster's shape, a plan, the faults and when they fire. The timing of the
// processes is beyond it.
func TestRandomSchedules(t *testing.T) {
	parallelUnlessShort(t)
	summary := &tally{stalls: map[string][]time.Duration{}}
	t.Cleanup(func() { t.Logf("%d schedules from seed %d:\n%s", *schedules, *firstSeed, summary) })
	for i := range uint64(*schedules) {
		seed := *firstSeed + i
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			runSchedule(t, rand.New(rand.NewPCG(seed, seed)), summary)
		})
	}
}

func runSchedule(t *testing.T, random *rand.Rand, summary *tally) {
	t.Helper()
	shape := clustertest.Options{EtcdMembers: pick(random, 1, 3), Coordinators: pick(random, 1, 2, 2, 3), Workers: pick(random, 1, 2, 2, 3)}
	w := pick(random, workload{plan: "targets", targets: 2000}, workload{plan: "candidates", targets: 500})
	possible := slices.DeleteFunc(slices.Clone(catalogue), func(f fault) bool { return !f.fits(shape) })
	t.Logf("%d etcd members, %d coordinators, %d workers, plan %s", shape.EtcdMembers, shape.Coordinators, shape.Workers, w.plan)

	c := clustertest.Start(t, shape)
	s := serverOf(c)
	a := s.attack(t, w)
	for range 2 + random.IntN(3) {
		f, after, aimSeed := pick(random, possible...), 1+random.IntN(w.targets/8), random.Uint64()
		// A fault that misses the end of one job is fired again in the next.
		const tries = 5
		for try := 1; ; try++ {
			if stall, hit := a.endure(f.aim(c, rand.New(rand.NewPCG(aimSeed, 0))), after); hit {
				t.Logf("%s: longest stall %.1fs", f.name, stall.Seconds())
				summary.add(f.name, stall)
				break
			}
			if try == tries {
				t.Fatalf("%s missed %d jobs", f.name, tries)
			}
			a.awaitSuccess()
			a = s.attack(t, w)
		}
	}
	a.awaitSuccess()
}

// endure inflicts a blow once that many more targets are done, and mends it when the job has got
// well past it. It reports false if the job ended first.
func (a *attack) endure(b blow, after int) (stall time.Duration, hit bool) {
	a.t.Helper()
	if !a.advance(after) {
		return 0, false
	}
	began := time.Now()
	b.inflict(a)
	a.struck = time.Now()
	// The first advance may be work that was in flight.
	hit = a.advance(1) && a.advance(a.workload.targets/5) || a.struckMidJob()
	stall = a.progress.longestStall(began)
	if b.mend != nil {
		b.mend()
	}
	return stall, hit
}

// advance is reach for that many targets more.
func (a *attack) advance(targets int) bool {
	a.t.Helper()
	done, _, _ := a.progress.now()
	return a.reach(done + targets)
}

// A tally holds the stall of every fault that fired, by kind.
type tally struct {
	mu     sync.Mutex
	stalls map[string][]time.Duration
}

func (t *tally) add(kind string, stall time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stalls[kind] = append(t.stalls[kind], stall)
}

func (t *tally) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "fault\tcount\tmedian stall\tlongest stall")
	row := func(kind string, stalls []time.Duration) {
		if slices.Sort(stalls); len(stalls) > 0 {
			fmt.Fprintf(table, "%s\t%d\t%.1fs\t%.1fs\n", kind, len(stalls), stalls[len(stalls)/2].Seconds(), stalls[len(stalls)-1].Seconds())
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(t.stalls)) {
		row(kind, t.stalls[kind])
	}
	row("all", slices.Concat(slices.Collect(maps.Values(t.stalls))...))
	_ = table.Flush() // a Builder cannot fail
	return text.String()
}
