package htmlreport

import (
	"context"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func generated(tb testing.TB, nodes int) *graph.Graph {
	tb.Helper()
	g, err := generate.Graph(generate.Shape{Nodes: nodes, Edges: 3 * nodes, Classes: 5, Features: 60, Homophily: 0.8})
	check(tb, err)
	return g
}

func runOf(g *graph.Graph, s spec.Spec, o spec.Overview) Run {
	o.Graph = g.Info()
	digest := "sha256:" + strings.Repeat("5eed", 16)
	return Run{
		Graph: g, Name: "citations.npz", Command: []string{"graphsiege", "attack", "citations.npz"},
		Job: spec.Job{Spec: &s, Overview: &o, Seed: s.Seed, Graph: digest, Surrogate: digest, Version: "v1.2.3"},
	}
}

func reportOf(run Run, results []spec.Result, verdicts ...spec.Verdict) *Report {
	r := New(run)
	for _, result := range results {
		r.Add(result)
	}
	r.Finish(verdicts)
	return r
}

func htmlOf(tb testing.TB, r *Report) string {
	tb.Helper()
	var page strings.Builder
	check(tb, r.WriteHTML(&page))
	return page.String()
}

type searcher struct{ *nettack.Search }

func (s searcher) Best(_ context.Context, queries []nettack.Query) ([]nettack.Candidate, error) {
	c, err := s.Step(queries[0])
	return []nettack.Candidate{c}, err
}

// attack runs Nettack.
func attack(tb testing.TB, g *graph.Graph, s spec.Spec) (Run, []spec.Result) {
	tb.Helper()
	weights, err := surrogate.Train(tb.Context(), g, g.Split(s.Seed))
	check(tb, err)
	tables, err := nettack.NewTables(g, weights)
	check(tb, err)
	problem, err := nettack.NewProblem(tables, s)
	check(tb, err)
	targets, err := problem.Targets()
	check(tb, err)
	search := searcher{problem.NewSearch(nettack.Whole)}
	defer search.Close()
	var results []spec.Result
	for _, target := range targets {
		result, err := nettack.Attack(tb.Context(), search, []nettack.Opening{search.Open(target)})
		check(tb, err)
		results = append(results, result[0].Result)
	}
	overview := problem.Overview()
	overview.Targets = len(targets)
	return runOf(g, s, overview), results
}

// madeUp returns a result with flips that add edges. A broken target breaks at the last.
func madeUp(g *graph.Graph, v int32, status spec.Status, flips int) spec.Result {
	r := spec.Result{Target: g.ID(v), Label: g.Classes()[g.Label(v)], Degree: g.Degree(v), Status: status, MarginBefore: 2, MarginAfter: 1}
	for other := v + 1; len(r.Flips) < flips; other++ {
		if w := other % int32(g.Nodes()); !g.HasEdge(v, w) {
			r.Flips = append(r.Flips, spec.Flip{Kind: spec.AddEdge, Node: r.Target, Other: g.ID(w), Margin: 1})
		}
	}
	switch status {
	case spec.Broken:
		r.FlipsToBreak, r.MarginAfter = &flips, -1
	case spec.Blocked:
		r.Stop = spec.StopConstrained
	case spec.AlreadyWrong:
		r.FlipsToBreak, r.MarginBefore, r.MarginAfter = new(0), -1, -2
	default:
	}
	return r
}

// madeUpAudit has methods that weaken down the list, and a second method that is blocked on every tenth target.
func madeUpAudit(g *graph.Graph, a spec.Audit, targets int) (Run, []spec.Result, []spec.Verdict) {
	random := rand.New(rand.NewPCG(1, 2))
	var results []spec.Result
	verdicts := make([]spec.Verdict, len(a.Methods)*len(a.Victims))
	trials := a.Splits * a.Retrains * targets
	for i := range trials * len(verdicts) {
		next := func(n int) int { digit := i % n; i /= n; return digit }
		m, target, retrain, victim, split := next(len(a.Methods)), next(targets), next(a.Retrains), next(len(a.Victims)), i
		v, status := int32(split*targets+target), spec.Broken
		if m == 1 && target%10 == 0 {
			status = spec.Blocked
		} else if target%5 < m {
			status = spec.Survived
		}
		r := madeUp(g, v, status, 1+target%(3+2*m))
		lead := 1.2 + 1.4*math.Sin(float64(v)) + 0.1*float64(retrain)
		hit := 4.5 / float64(1+m+victim) * (0.5 + random.Float64())
		t := spec.Trial{Split: split, Method: a.Methods[m], Victim: a.Victims[victim], Retrain: retrain}
		t.Clean, t.Control, t.Evasion, t.Poisoning = math.Tanh(lead), math.Tanh(lead), math.Tanh(lead-0.8*hit), math.Tanh(lead-hit)
		r.Trial = &t
		results = append(results, r)

		verdict := &verdicts[m*len(a.Victims)+victim]
		verdict.Method, verdict.Victim, verdict.Accuracy, verdict.Attacks = t.Method, t.Victim, 0.83, a.Splits*targets
		verdict.Flips += float64(len(r.Flips)) / float64(trials)
		if status == spec.Blocked && retrain == 0 {
			verdict.Blocked++
		}
		count := func(margin float64, share *float64, bounds *spec.Interval) {
			if margin > 0 {
				*share += 1 / float64(trials)
			}
			*bounds = spec.Interval{0.9 * *share, 0.9**share + 0.1}
		}
		count(t.Clean, &verdict.Clean, &verdict.CleanInterval)
		count(t.Evasion, &verdict.Evasion, &verdict.EvasionInterval)
		count(t.Control, &verdict.Control, &verdict.ControlInterval)
		count(t.Poisoning, &verdict.Poisoning, &verdict.PoisoningInterval)
	}
	overview := spec.Overview{Audit: &a, Targets: len(results), Accuracy: spec.Accuracy{Nodes: 800, Correct: 0.84, Majority: 0.2}}
	return runOf(g, spec.Spec{Audit: &a}, overview), results, verdicts
}

// hostile are texts that would break out of HTML, SVG, JSON, a shell or a formula.
var hostile = []string{
	`</script><script>document.title="owned"</script>`,
	`<img src="/leak" onerror='document.title="owned"'>`,
	`</text></svg><!-- ]]> &amp; style="fill:red"`,
	`$x$ \frac{ $(echo no) ` + "`echo no`",
	"bell\a esc\x1b[31m cr\r tab\t line\n rtl\u202e \u2028\uffff",
	"节点 узел عقدة 🕸",
	strings.Repeat("W", spec.MaxIDBytes),
}

// hostileAttack has the hostile texts as ids, classes, feature names, file names and notes.
func hostileAttack(tb testing.TB) (Run, []spec.Result) {
	tb.Helper()
	const nodes = 30
	p := graph.Parts{Nodes: nodes, Classes: hostile, IDs: append([]string{}, hostile...)}
	for v := range int32(nodes) {
		p.Arcs, p.Labels = append(p.Arcs, v, (v+1)%nodes), append(p.Labels, v%int32(len(hostile)))
		if int(v) >= len(hostile) {
			p.IDs = append(p.IDs, "n"+strconv.Itoa(int(v)))
		}
	}
	g, _, err := graph.Build(p)
	check(tb, err)
	var results []spec.Result
	for v := range int32(nodes) {
		r := madeUp(g, v, spec.Broken, 1+int(v)%4)
		r.Flips = append(r.Flips, spec.Flip{Kind: spec.AddFeature, Node: r.Target, Feature: new(3), FeatureName: r.Label})
		results = append(results, r)
	}
	run := runOf(g, spec.Spec{Targets: spec.Targets{IDs: p.IDs}, TargetClass: hostile[0]}, spec.Overview{Targets: nodes, Notes: hostile[:6]})
	run.Name, run.Command = hostile[0]+"\xff", append([]string{"graphsiege"}, hostile...)
	return run, results
}
