package htmlreport

import (
	"bytes"
	"encoding/xml"
	"errors"
	"html"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/plot/plotter"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantOnPage(t *testing.T, r *Report, phrases ...string) {
	t.Helper()
	page := html.UnescapeString(htmlOf(t, r))
	for _, phrase := range phrases {
		if !strings.Contains(page, phrase) {
			t.Errorf("the page lacks %q; its finding is %q", phrase, r.finding())
		}
	}
}

func TestFindingOfAnAttack(t *testing.T) {
	type target struct {
		status spec.Status
		flips  int
	}
	g := generated(t, 200)
	for name, c := range map[string]struct {
		targets []target
		model   *spec.ModelInfo
		want    []string
	}{
		"mixed": {
			targets: []target{{spec.Broken, 1}, {spec.Broken, 3}, {spec.Broken, 9}, {spec.Survived, 2}, {spec.Blocked, 1}, {spec.AlreadyWrong, 2}},
			want: []string{
				"fooled the surrogate on 3 of 5 targets, with a median of 3 flips; 1 was blocked", "A single flip was enough for 1 target.",
				"only a hint", "not proven robust", "no sign of robustness", "nettack (4 targets)", "left out of the box",
			},
		},
		"a model": {
			targets: []target{{spec.Broken, 2}},
			model:   &spec.ModelInfo{Layers: "gcn 60-16-5, relu", Accuracy: spec.Accuracy{Nodes: 200, Correct: 0.75}, AllNodes: true},
			want:    []string{"fooled the given model on 1 of 1 target,", "75.0%", "its training nodes included", "weights stay fixed"},
		},
		"none broken":   {targets: []target{{spec.Survived, 2}}, want: []string{"did not fool the surrogate"}},
		"nothing right": {targets: []target{{spec.AlreadyWrong, 2}, {spec.Undecided, 0}}, want: []string{"nothing to break"}},
		"no flips":      {targets: []target{{spec.Survived, 0}}, want: []string{"No flip was made", "No edge was flipped"}},
		"all blocked":   {targets: []target{{spec.Blocked, 1}}, want: []string{"Every attack was blocked"}},
		"no results":    {want: []string{"no results", "covers only 0 of the job's 1 results"}},
	} {
		t.Run(name, func(t *testing.T) {
			var results []spec.Result
			for v, target := range c.targets {
				results = append(results, madeUp(g, int32(v), target.status, target.flips))
			}
			wantOnPage(t, reportOf(runOf(g, spec.Spec{}, spec.Overview{Model: c.model, Targets: 1}), results), c.want...)
		})
	}
}

var smallAudit = spec.Audit{Methods: []spec.Method{spec.Nettack, spec.RND}, Victims: []spec.Victim{spec.GCN, spec.GivenModel}, Splits: 2, Retrains: 3}

func TestFindingOfAnAudit(t *testing.T) {
	run, results, _ := madeUpAudit(generated(t, 200), smallAudit, 10)
	verdicts := []spec.Verdict{
		{Method: spec.Nettack, Victim: spec.GCN, Clean: 0.9, Control: 0.9, Evasion: 0.3, Poisoning: 0.5, EvasionInterval: spec.Interval{0.21, 0.42}},
		{Method: spec.Nettack, Victim: spec.GivenModel, Clean: 1, Control: 0.8, Evasion: 0.6, Poisoning: 0.3, Attacks: 20},
		{Method: spec.RND, Victim: spec.GCN, Clean: 0.9, Control: 0.9, Evasion: 0.7, Poisoning: 0.45, Attacks: 20, Blocked: 2},
		{Method: spec.RND, Victim: spec.GivenModel, Clean: 1, Control: 0.8, Evasion: 0.9, Poisoning: 0.7, Attacks: 20, Blocked: 2},
	}
	wantOnPage(t, reportOf(run, results, verdicts...),
		"Poisoned by nettack, the given model gets 30.0% of 20 targets right, against 80.0% without an attack",
		"evasion is by nettack and leaves 30.0% of the targets correct, against 90.0% before. The strongest poisoning is by rnd and leaves 45.0%",
		"Blocked: 2 of the 20 attacks by rnd", "21.0%–42.0%", "<th>Control</th>", "not by the retrained victims")
	wantOnPage(t, reportOf(run, results[:5]), "did not finish", "covers only 5 of")
	for i := range verdicts {
		verdicts[i].Clean, verdicts[i].Control = 0, 0
	}
	wantOnPage(t, reportOf(run, results, verdicts...), "nothing to break")
}

func TestAuditCountsEachAttackOnce(t *testing.T) {
	run, results, verdicts := madeUpAudit(generated(t, 200), smallAudit, 10)
	r := reportOf(run, results, verdicts...)

	means := map[string]float64{}
	for _, result := range results {
		if trial := result.Trial; trial.Victim == spec.GivenModel && trial.Method == spec.Nettack {
			means[result.Target] += trial.Poisoning / float64(smallAudit.Retrains)
		}
	}
	var want plotter.Values
	for v := range int32(20) {
		want = append(want, means[run.Graph.ID(v)])
	}
	wantEqual(t, "dots of nettack", r.column(columnKey{victim: spec.GivenModel, threat: poisoning, method: spec.Nettack}).margins, want)
	random := r.column(columnKey{victim: spec.GCN, threat: evasion, method: spec.RND})
	wantEqual(t, "boxed and blocked dots of rnd", []int{len(random.margins), len(random.blocked)}, []int{18, 2})
	wantEqual(t, "clean dots", len(r.column(columnKey{victim: spec.GCN, threat: evasion, clean: true}).margins), 20)
	wantEqual(t, "attacks by nettack", r.successes[0].all.tried, 20)
	wantEqual(t, "rows", len(r.table.rows()), 2*2*20)
}

func TestSuccessLeavesOutTheBlocked(t *testing.T) {
	s := success{toBreak: map[int]int{}}
	for _, r := range []spec.Result{
		{Degree: 5, Status: spec.Broken, FlipsToBreak: new(1)},
		{Degree: 6, Status: spec.Broken, FlipsToBreak: new(10)},
		{Degree: 100, Status: spec.Broken, FlipsToBreak: new(10)},
		{Degree: 101, Status: spec.Survived},
		{Degree: 1, Status: spec.Blocked},
		{Degree: 1, Status: spec.AlreadyWrong, FlipsToBreak: new(0)},
	} {
		s.add(r)
	}
	wantEqual(t, "curve", s.curve(100), plotter.XYs{{X: 0, Y: 0.25}, {X: 1, Y: 0.75}, {X: 2, Y: 0.75}})
	if want := [...]rate{{}, {1, 1}, {1, 1}, {}, {1, 1}, {0, 1}}; s.byDegree != want {
		t.Errorf("by degree: got %v, want %v", s.byDegree, want)
	}
}

func TestMarginTicksIncludeZero(t *testing.T) {
	for span, want := range map[[2]float64]string{{-1, 1}: "-1 -0.5 0 0.5 1", {-45, 155}: "0 50 100 150", {-0.01, 0.35}: "0 0.1 0.2 0.3"} {
		var labels []string
		for _, tick := range ticksThroughZero(span[0], span[1]) {
			labels = append(labels, tick.Label)
		}
		wantEqual(t, "labels", strings.Join(labels, " "), want)
	}
}

func TestDegreesAreThoseOfTheAttackedGraph(t *testing.T) {
	g := generated(t, 300)
	run, results := attack(t, g, spec.Spec{Targets: spec.Targets{Random: 5}})
	largest := slices.MaxFunc(results, func(a, b spec.Result) int { return len(a.Flips) - len(b.Flips) })
	for cumulative, applied := range map[bool][]spec.Result{false: {largest}, true: results} {
		run.Job.Spec.Cumulative = cumulative
		editor := graph.NewEditor(g)
		for _, result := range applied {
			for _, f := range result.Flips {
				check(t, editor.Apply(f))
			}
		}
		want, _ := (&degreeChange{graph: editor.Graph()}).histograms()
		_, got := reportOf(run, results).degrees.histograms()
		wantEqual(t, "degrees after", atLeast(got), atLeast(want))
	}
	wantEqual(t, "tail", atLeast(map[int]int{0: 7, 1: 90, 5: 0, 100: 10}), plotter.XYs{{X: 2, Y: 1}, {X: 0, Y: 2}})
}

func TestLargeRunKeepsBoundedSelections(t *testing.T) {
	const targets, gem = 3 * mostRows, 2*mostRows + 1
	g := generated(t, targets)
	r := New(runOf(g, spec.Spec{}, spec.Overview{}))
	for v := range int32(targets) {
		result := madeUp(g, v, []spec.Status{spec.Survived, spec.Broken}[v%2], 2)
		if v == gem {
			result.MarginBefore = 1000
		}
		r.Add(result)
	}
	wantOnPage(t, r, "on 15,000 of 30,000 targets", "holds 10,000 of 30,000 rows", "--out", "seeded sample of up to 400")
	rows := r.table.rows()
	wantEqual(t, "rows", len(rows), mostRows)
	if !slices.ContainsFunc(rows, func(r row) bool { return r.position == gem }) {
		t.Error("the most telling target has no row")
	}
	if !slices.ContainsFunc(rows[mostRows-100:], func(r row) bool { return r.Status == "survived" }) {
		t.Error("the sample has none of the last survivors")
	}
	pictured := r.pictured.items()
	wantEqual(t, "pictures", len(pictured), mostPictures)
	wantEqual(t, "first picture", pictured[0].Target, g.ID(gem))
	c := column{margins: make([]float64, 9000), blocked: make([]float64, 1000)}
	wantEqual(t, "dots and crosses", []int{len(c.dots(c.margins, 0, 0)), len(c.dots(c.blocked, 0, 0))}, []int{360, 40})
}

func TestPictureOfAHubIsCapped(t *testing.T) {
	g := generated(t, 2000)
	var hub int32
	for v := range int32(g.Nodes()) {
		if g.Degree(v) > g.Degree(hub) {
			hub = v
		}
	}
	result := madeUp(g, hub, spec.Broken, 50)
	wantOnPage(t, reportOf(runOf(g, spec.Spec{}, spec.Overview{}), []spec.Result{result}), "first 12 of 50 flips", "The picture leaves out")
	n := newNeighbourhood(g, result.Target, result.Flips[:mostFlipsDrawn])
	wantEqual(t, "hidden neighbours", n.hidden, g.Degree(hub)-(mostBranches-mostFlipsDrawn))
	for i, p := range n.places {
		if slices.ContainsFunc(n.places[:i], func(q *place) bool { return math.Hypot(p.x-q.x, p.y-q.y) < 0.05 }) {
			t.Errorf("node %d overlaps another", p.node)
		}
	}
}

func TestResultsOfAnotherGraphAreRefused(t *testing.T) {
	g := generated(t, 200)
	result := madeUp(g, 0, spec.Broken, 1)
	result.Flips[0].Other = "stranger"
	err := reportOf(runOf(g, spec.Spec{}, spec.Overview{}), []spec.Result{result}).WriteHTML(io.Discard)
	if !errors.Is(err, graph.ErrOtherGraph) {
		t.Errorf("got %v, want %v", err, graph.ErrOtherGraph)
	}
}

func TestSameRunGivesSameBytes(t *testing.T) {
	run, results := attack(t, generated(t, 600), spec.Spec{Targets: spec.Targets{Set: spec.All}, Perturb: spec.EdgesAndFeatures, Influencers: 2})
	r := reportOf(run, results)
	first := htmlOf(t, r)
	run.Job.ID, run.Job.Created, run.Job.Plan = "another", time.Now(), spec.ShardTargets
	if htmlOf(t, r) != first || htmlOf(t, reportOf(run, results)) != first {
		t.Error("the pages differ")
	}
}

func TestPlotsAreValidFiles(t *testing.T) {
	run, results, verdicts := madeUpAudit(generated(t, 200), smallAudit, 1)
	rest := []string{"success-by-budget", "success-by-degree", "degrees", "neighbourhood"}
	for r, margins := range map[*Report][]string{
		reportOf(hostileAttack(t)):          {"margins"},
		reportOf(run, results, verdicts...): {"margins-gcn-evasion", "margins-gcn-poisoning", "margins-model-evasion", "margins-model-poisoning"},
	} {
		plots, err := r.Plots()
		check(t, err)
		var names []string
		for _, p := range plots {
			names = append(names, p.Name)
			var file bytes.Buffer
			check(t, p.WritePNG(&file))
			_, err := png.Decode(&file)
			check(t, err)
			check(t, p.WriteSVG(&file))
			var svg struct {
				Texts []string `xml:"g>text"`
			}
			check(t, xml.Unmarshal(file.Bytes(), &svg))
			if !slices.Contains(svg.Texts, p.title) {
				t.Errorf("%s lacks its title %q among %q", p.Name, p.title, svg.Texts)
			}
		}
		wantEqual(t, "plots", names, slices.Concat(margins, rest))
	}
}

// BenchmarkMillion repeats 20,000 real results 50 times.
func BenchmarkMillion(b *testing.B) {
	const nodes, targets = 20_000, 1_000_000
	run, results := attack(b, generated(b, nodes), spec.Spec{Targets: spec.Targets{Set: spec.All}, Budget: spec.Budget{Flips: 5}})
	b.ReportAllocs()
	for b.Loop() {
		r := New(run)
		for i := range targets {
			r.Add(results[i%nodes])
		}
		b.ReportMetric(float64(len(htmlOf(b, r)))/1e6, "page-MB")
	}
}
