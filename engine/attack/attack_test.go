package attack_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/graphsiege/graphsiege/engine/attack"
	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var allMethods = []spec.Method{spec.Nettack, spec.NettackIn, spec.RND, spec.FGA, spec.IGFGSM, spec.IGJSMA, spec.GFAttack}

func connected(nodes int) *graph.Graph {
	return must(generate.Graph(generate.Shape{Nodes: nodes, Edges: 3 * nodes, Classes: 3, Features: 24, Homophily: 0.85, Seed: 2})).LargestComponent()
}

func partsOf(t *testing.T, g *graph.Graph) attack.Parts {
	t.Helper()
	return attack.Parts{Tables: must(nettack.NewTables(g, must(surrogate.Train(t.Context(), g, g.Split(0)))))}
}

func trained(t *testing.T, g *graph.Graph, kind model.Kind) *model.Applied {
	t.Helper()
	recipe := model.Usual
	recipe.Epochs = 30
	return must(must(must(model.Architecture{Kind: kind}.New(g)).Train(t.Context(), graph.NewOverlay(g), g.Split(0), recipe)).Apply(g))
}

func run(t *testing.T, parts attack.Parts, s spec.Spec, target int32) attack.Outcome {
	t.Helper()
	search := must(attack.NewProblem(t.Context(), parts, s)).NewSearch(nettack.Whole)
	defer search.Close()
	ends := must(nettack.Attack(t.Context(), inTurn{search}, []nettack.Opening{must(search.Open(t.Context(), target))}))
	return must(search.Conclude(ends[0]))
}

type inTurn struct{ *attack.Search }

func (s inTurn) Best(ctx context.Context, queries []nettack.Query) ([]nettack.Candidate, error) {
	c, err := s.Step(ctx, queries[0])
	return []nettack.Candidate{c}, err
}

// degreeStatistic follows equations 6 to 9 of the paper.
func degreeStatistic(clean, changed *graph.Graph) float64 {
	likelihood := func(graphs ...*graph.Graph) float64 {
		var n, logs float64
		for _, g := range graphs {
			for _, v := range g.EveryNode() {
				if d := float64(g.Degree(v)); d >= 2 {
					n, logs = n+1, logs+math.Log(d)
				}
			}
		}
		alpha := 1 + n/(logs-n*math.Log(1.5))
		return n*math.Log(alpha) + n*alpha*math.Log(2) - (alpha+1)*logs
	}
	return 2 * (likelihood(clean) + likelihood(changed) - likelihood(clean, changed))
}

// checkOutcome replays the flips on a copy of the graph, and runs the judge over all of it.
func checkOutcome(t *testing.T, g *graph.Graph, judge *model.Model, s spec.Spec, target int32, o attack.Outcome) {
	t.Helper()
	margin := func(g *graph.Graph) float64 {
		return surrogate.Lead(must(judge.Apply(g)).LogitsOf(nil, target), g.Label(target))
	}
	if want := margin(g); math.Abs(o.Result.MarginBefore-want) > 1e-4 {
		t.Fatalf("the clean margin is %v, want %v", o.Result.MarginBefore, want)
	}
	editor, made := graph.NewEditor(g), map[string]bool{}
	for i, f := range o.Result.Flips {
		if err := editor.Apply(f); err != nil {
			t.Fatal(err)
		}
		changed := editor.Graph()
		entry := fmt.Sprint(min(f.Node, f.Other), " ", max(f.Node, f.Other))
		if f.Feature != nil {
			entry += " " + strconv.Itoa(*f.Feature)
		}
		switch want := margin(changed); {
		case math.Abs(f.Margin-want) > 1e-4:
			t.Fatalf("%v leaves a margin of %v, not %v", f, want, f.Margin)
		case made[entry], !slices.Contains(o.Result.Attackers, f.Node), slices.Contains(s.Frozen, f.Other), s.Only == spec.AddOnly && !f.Kind.Adds():
			t.Fatalf("%v is not allowed", f)
		case slices.ContainsFunc(g.EveryNode(), func(v int32) bool { return changed.Degree(v) == 0 }):
			t.Fatalf("%v isolates a node", f)
		case degreeStatistic(g, changed) >= spec.DefaultDegreeThreshold:
			t.Fatalf("%v fails the degree test", f)
		case want < 0 && (o.Result.FlipsToBreak == nil || *o.Result.FlipsToBreak > i+1):
			t.Fatalf("%v breaks the target, and the result does not say so", f)
		}
		made[entry] = true
	}
	if want := degreeStatistic(g, editor.Graph()); math.Abs(o.DegreeStatistic-want) > 1e-9 {
		t.Fatalf("the degree statistic is %v, want %v", o.DegreeStatistic, want)
	}
}

func TestEveryMethodObeysTheRulesAndReportsTrueMargins(t *testing.T) {
	t.Parallel()
	g := connected(200)
	parts := partsOf(t, g)
	victims := []*model.Applied{nil, trained(t, g, model.GCN), trained(t, g, model.SAGE), trained(t, g, model.GAT)}
	specs := []spec.Spec{
		{},
		{Perturb: spec.EdgesAndFeatures, Influencers: 2},
		{Only: spec.AddOnly, Frozen: g.IDs()[:100]},
		{Knowledge: 0.6, Perturb: spec.EdgesAndFeatures, Frozen: g.IDs()[:50]},
		{Knowledge: 0.3},
		{Perturb: spec.Features},
	}
	for _, method := range allMethods {
		t.Run(method.String(), func(t *testing.T) {
			flips := 0
			for i := range len(specs) * len(victims) {
				s, target, judge := specs[i%len(specs)].Attack(0, method), int32(101+i), model.FromSurrogate(parts.Tables.Model)
				if parts.Model = victims[i/len(specs)]; parts.Model != nil {
					judge = parts.Model.Model
				}
				if s.Budget.Flips = 4; s.Validate() == nil {
					outcome := run(t, parts, s, target)
					checkOutcome(t, g, judge, s, target, outcome)
					flips += len(outcome.Result.Flips)
				}
			}
			if flips < 40 {
				t.Errorf("only %d flips were made", flips)
			}
		})
	}
}

func TestShardsAgreeWithTheWhole(t *testing.T) {
	t.Parallel()
	g := connected(150)
	parts := partsOf(t, g)
	parts.Model = trained(t, g, model.GCN)
	for _, method := range []spec.Method{spec.Nettack, spec.NettackIn} {
		s := spec.Spec{Method: method, Perturb: spec.EdgesAndFeatures, Influencers: 2, Budget: spec.Budget{Flips: 5}}
		problem, whole := must(attack.NewProblem(t.Context(), parts, s)), run(t, parts, s, 9)
		for step, want := range whole.Result.Flips {
			q, best := whole.Query, nettack.Candidate{}
			q.Moves = q.Moves[:step]
			for i := range 3 {
				search := problem.NewSearch(nettack.Shard{Index: i, Count: 3})
				best = nettack.Better(best, must(search.Step(t.Context(), q)))
				search.Close()
			}
			if diff := cmp.Diff(want, best.Flip); diff != "" {
				t.Fatalf("%v, flip %d (-whole +shards):\n%s", method, step+1, diff)
			}
		}
	}
}

func TestRandomEdgesGoEvenlyToOtherClasses(t *testing.T) {
	t.Parallel()
	g := connected(40)
	parts, drawn := partsOf(t, g), map[string]float64{}
	const target, draws = 7, 3000
	for seed := range uint64(draws) {
		drawn[run(t, parts, spec.Spec{Method: spec.RND, Budget: spec.Budget{Flips: 1}, Seed: seed}, target).Result.Flips[0].Other]++
	}
	for _, v := range g.EveryNode() {
		want := 0.0
		if g.Label(v) != g.Label(target) && !g.HasEdge(target, v) {
			want = draws / float64(len(drawn))
		}
		if got := drawn[g.ID(v)]; math.Abs(got-want) > 4*math.Sqrt(want) {
			t.Errorf("node %d was drawn %v times, want about %v", v, got, want)
		}
	}
}

func TestInfluencersAreRandomNeighbours(t *testing.T) {
	t.Parallel()
	g := connected(150)
	parts, seen := partsOf(t, g), map[string]bool{}
	hub := slices.MaxFunc(g.EveryNode(), func(a, b int32) int { return g.Degree(a) - g.Degree(b) })
	for seed := range uint64(100) {
		o := run(t, parts, spec.Spec{Method: spec.NettackIn, Budget: spec.Budget{Flips: 1}, Seed: seed}, hub)
		for _, a := range o.Query.Attackers {
			if seen[g.ID(a)] = true; !g.HasEdge(hub, a) || len(o.Query.Attackers) != 5 {
				t.Fatalf("the attackers %v are not five neighbours", o.Query.Attackers)
			}
		}
	}
	if len(seen) != g.Degree(hub) {
		t.Errorf("%d of %d neighbours were drawn", len(seen), g.Degree(hub))
	}
}

func TestLimitedKnowledge(t *testing.T) {
	t.Parallel()
	g := connected(400)
	g = must(g.WithSplit(g.Split(0)))
	parts := partsOf(t, g)
	const target = 11
	if diff := cmp.Diff(run(t, parts, spec.Spec{}, target), run(t, parts, spec.Spec{Knowledge: 1}, target)); diff != "" {
		t.Errorf("seeing everything changes the attack (-plain +limited):\n%s", diff)
	}
	if r := run(t, parts, spec.Spec{Knowledge: 0.001}, target).Result; r.Stop != spec.StopNoSurrogate || r.Status == spec.Survived {
		t.Errorf("an attacker that sees one node gives %+v", r)
	}
	for _, method := range []spec.Method{spec.RND, spec.GFAttack} {
		if r := run(t, parts, spec.Spec{Knowledge: 0.02, Method: method}, target).Result; r.Stop == spec.StopNoSurrogate {
			t.Errorf("%v wants a surrogate", method)
		}
	}

	// The attack on exactly the nodes within three hops is the plain attack on that subgraph.
	ball := []int32{target}
	for range 3 {
		for _, v := range ball {
			ball = append(ball, g.Neighbors(v)...)
		}
	}
	slices.Sort(ball)
	ball = slices.Compact(ball)
	off := spec.Spec{DegreeTest: spec.Constraint{Use: spec.Off}}
	want := run(t, partsOf(t, g.Subgraph(ball)), off, int32(slices.Index(ball, target))).Result.Flips
	off.Knowledge = float64(len(ball)) / float64(g.Nodes())
	if diff := cmp.Diff(want, run(t, parts, off, target).Result.Flips, cmpopts.IgnoreFields(spec.Flip{}, "Margin")); diff != "" || len(want) == 0 {
		t.Errorf("%d flips on %d nodes (-subgraph +limited):\n%s", len(want), len(ball), diff)
	}
}
