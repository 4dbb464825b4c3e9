package cli_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func TestDemoNeedsNothingAndLeavesNothing(t *testing.T) {
	t.Parallel()
	user := clustertest.NewUser(t)
	if output := user.Run("demo"); !strings.Contains(output, " targets classified correctly at first") {
		t.Errorf("the demo has no summary:\n%s", output)
	}
	if left := files(t, user); !slices.Equal(left, []string{"graphsiege-demo.html"}) {
		t.Errorf("the demo left %v, and should leave only its report", left)
	}
}

func targetsOf(results []spec.Result) (ids []string) {
	for _, r := range results {
		ids = append(ids, r.Target)
	}
	return ids
}

func TestTargetChoices(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 700 --features 100")
	choose := func(targets string, flags ...string) []spec.Result {
		return attack(t, user, append(flags, "graph.npz", "--budget", "1", "--targets", targets)...)
	}
	write(t, user, "ids.txt", []byte("\uFEFF# from a notebook\r\n9.000000e+00\r\n\r\n\"3\"\r\n9 \r\n"))
	for _, list := range []string{"9, 3,9", "@ids.txt"} {
		if got := targetsOf(choose(list)); !slices.Equal(got, []string{"9", "3", "9"}) {
			t.Errorf("%s gives %v", list, got)
		}
	}
	if got := slices.Compact(slices.Sorted(slices.Values(targetsOf(choose("random:650"))))); len(got) != 650 {
		t.Errorf("random:650 gives %d distinct targets", len(got))
	}
	if all := choose("all", "--target-class", "2"); len(all) != 600 || slices.ContainsFunc(all, func(r spec.Result) bool { return r.Label == "2" }) {
		t.Errorf("all but one class of 100 gives %d targets", len(all))
	}

	test := choose("test")
	if len(test) != 560 {
		t.Errorf("80%% of 700 nodes gives %d test nodes", len(test))
	}
	right := slices.DeleteFunc(test, func(r spec.Result) bool { return r.MarginBefore <= 1e-4 })
	slices.SortStableFunc(right, func(a, b spec.Result) int { return cmp.Compare(b.MarginBefore, a.MarginBefore) })
	ranked, paper := targetsOf(right), targetsOf(choose("paper"))
	middle := ranked[10 : len(ranked)-10]
	if len(paper) != 40 || !slices.Equal(paper[:20], slices.Concat(ranked[:10], ranked[len(ranked)-10:])) ||
		slices.ContainsFunc(paper[20:], func(id string) bool { return !slices.Contains(middle, id) }) {
		t.Errorf("the paper's rule gives %v from %v", paper, ranked)
	}
}

func TestTinyGraphSaysThatTheDegreeTestIsOff(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 40 --classes 2 --features 10")
	if got := user.Try("attack", "graph.npz", "--targets", "all", "--json"); got.Code != 0 || !strings.Contains(got.Stderr, "degree test is off") {
		t.Errorf("got %+v", got)
	}
}

func TestCleaningIsReportedAndIsolatedNodesAreTargets(t *testing.T) {
	t.Parallel()
	user, citeseer := clustertest.NewUser(t), sharedtest.Path(t, "data/graphs/citeseer.npz")
	info := decodeLines[report.GraphSummary](t, user.Run("graph", "info", citeseer, "--json"))[0]
	if info.GraphInfo != (spec.GraphInfo{Nodes: 3312, Edges: 4536, Features: 3703, Classes: 6}) || info.Cleaned.SelfLoops != 124 || info.Isolated != 48 {
		t.Errorf("got %+v", info)
	}
	got := user.Try("attack", citeseer, "--targets", "all", "--json")
	if !strings.Contains(got.Stderr, "124 self loops") {
		t.Errorf("the attack does not report the cleaning: %s", got.Stderr)
	}
	attacked := 0
	for _, r := range decodeLines[spec.Result](t, got.Stdout) {
		if r.Degree == 0 && len(r.Flips) > 0 {
			attacked++
		}
	}
	if attacked != 48 {
		t.Errorf("%d of the 48 isolated nodes were attacked", attacked)
	}
}

func TestEnvironmentSetsFlagsThatTheCommandLineLeavesOut(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 300")
	user.Env = []string{"GRAPHSIEGE_BUDGET=1", "GRAPHSIEGE_TARGETS=1,2"}
	if got := attack(t, user, "graph.npz", "--targets", "7"); len(got) != 1 || len(got[0].Flips) != 1 {
		t.Errorf("got %+v", got)
	}
}
