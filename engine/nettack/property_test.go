package nettack

import (
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

var scenarios = flag.Int("scenarios", 400, "how many seeds each property test tries")

// A scenario is a random graph, surrogate and spec.
type scenario struct {
	g       *graph.Graph
	weights *mat.Dense
	spec    spec.Spec
	target  int32
}

func (sc scenario) define() *definition { return define(sc.g, sc.weights, sc.spec, int(sc.target)) }

func pickOne[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// randomGraph has hubs, twins, isolated nodes and nodes without a label or features.
func randomGraph(r *rand.Rand, nodes int) *graph.Graph {
	p := graph.Parts{Nodes: nodes, Features: graph.Features{Columns: pickOne(r, 0, 3, 12, 12, 40)}}
	for c := range pickOne(r, 2, 3, 5, 19) {
		p.Classes = append(p.Classes, strconv.Itoa(c))
	}
	original := nodes - nodes/6 // the rest are twins of these, or isolated
	var arcs [][2]int32
	for range int(float64(original) * pickOne(r, 0.4, 1, 2, 5)) {
		skewed := int32(float64(original) * math.Pow(r.Float64(), pickOne(r, 1.0, 4)))
		arcs = append(arcs, [2]int32{skewed, r.Int32N(int32(original))})
	}
	binary, columns := r.IntN(4) > 0, p.Features.Columns
	for v := range int32(nodes) {
		p.Labels = append(p.Labels, r.Int32N(int32(len(p.Classes))+1)-1)
		if twin := r.Int32N(int32(original)); int(v) >= original && r.IntN(3) > 0 {
			p.Features.Values = append(p.Features.Values, p.Features.Values[int(twin)*columns:][:columns]...)
			for _, arc := range arcs {
				if i := slices.Index(arc[:], twin); i >= 0 {
					arcs = append(arcs, [2]int32{v, arc[1-i]})
				}
			}
			continue
		}
		for range columns {
			x := float32(r.NormFloat64())
			if binary {
				x = float32(pickOne(r, 0, 0, 0, 0, 0, 0, 0, 1))
			}
			p.Features.Values = append(p.Features.Values, x)
		}
	}
	for _, arc := range arcs {
		p.Arcs = append(p.Arcs, arc[:]...)
	}
	g, _, err := graph.Build(p)
	if err != nil {
		panic(err)
	}
	return g
}

func randomScenario(seed, maxNodes int) scenario {
	r := rand.New(rand.NewPCG(uint64(seed), uint64(maxNodes)))
	g := randomGraph(r, 2+r.IntN(maxNodes-1))
	node := func() int32 { return r.Int32N(int32(g.Nodes())) }
	sc := scenario{g: g, target: pickOne(r, 0, node(), node(), node())}

	inputs := g.Features().Columns
	if inputs == 0 {
		inputs = g.Nodes()
	}
	sc.weights = mat.NewDense(inputs, len(g.Classes()), nil)
	scale := pickOne(r, 0.1, 1.0, 1, 20)
	sc.weights.Apply(func(int, int, float64) float64 { return scale * r.NormFloat64() }, sc.weights)

	s := &sc.spec
	s.Budget = pickOne(r, spec.Budget{Flips: 3}, spec.Budget{Flips: 8}, spec.Budget{Flips: 25}, spec.Budget{PlusDegree: true})
	s.Only = pickOne(r, spec.AddOrRemove, spec.AddOrRemove, spec.AddOrRemove, spec.AddOnly, spec.RemoveOnly)
	s.UntilMisclassified = r.IntN(6) == 0
	if g.Features().Binary() {
		s.Perturb = pickOne(r, spec.Edges, spec.Features, spec.EdgesAndFeatures, spec.EdgesAndFeatures)
	}
	if s.Perturb != spec.Features {
		s.DegreeTest = pickOne(r, spec.Constraint{Use: spec.Off}, spec.Constraint{Use: spec.On}, spec.Constraint{Threshold: 0.05})
	}
	if s.Perturb != spec.Edges && s.Only != spec.RemoveOnly {
		s.CooccurrenceTest = pickOne(r, spec.Constraint{}, spec.Constraint{Use: spec.Off}, spec.Constraint{Threshold: 0.83})
	}
	if label := g.Label(sc.target); label != graph.NoLabel && r.IntN(5) == 0 {
		s.TargetClass = g.Classes()[(int(label)+1)%len(g.Classes())]
	}
	switch r.IntN(3) {
	case 0:
		s.Influencers = 1 + r.IntN(5)
	case 1: // the target, strangers, and neighbours of earlier attackers
		for a := pickOne(r, sc.target, node()); len(s.Attackers) < 1+seed%4; {
			s.Attackers = append(s.Attackers, g.ID(a))
			a = pickOne(r, slices.Concat(g.Neighbors(a), []int32{node()})...)
		}
	}
	for range pickOne(r, 0, 0, g.Nodes()/4) {
		if id := g.ID(node()); !slices.Contains(s.Attackers, id) {
			s.Frozen = append(s.Frozen, id)
		}
	}
	return sc
}

// A variant is one way to organise the search. None may change a bit of the result.
type variant struct {
	exhaustive      bool
	shards          int
	shortlistLength int
	shortlistBytes  int64
	surveyed        bool // from the first step
}

// shardedSearch reduces the answers of several shards, as a coordinator does.
type shardedSearch []*Search

func (shards shardedSearch) Best(_ context.Context, queries []Query) ([]Candidate, error) {
	best := make([]Candidate, len(queries))
	for _, s := range slices.Backward(shards) {
		for i, q := range queries {
			c, err := s.Step(q)
			if err != nil {
				return nil, err
			}
			best[i] = Better(best[i], c)
		}
	}
	return best, nil
}

func (sc scenario) problem(t *testing.T, v variant) *Problem {
	t.Helper()
	tables, err := NewTables(sc.g, sc.weights)
	if err != nil {
		t.Fatal(err)
	}
	if v.shortlistLength > 0 {
		tables.tuning = tuning{shortlistLength: v.shortlistLength, hubDegree: v.shortlistLength % 5, snapshotCost: float64(v.shortlistLength % 3 * 200)}
	}
	if v.shortlistBytes > 0 {
		tables.shortlists.free.Store(v.shortlistBytes)
	}
	sc.spec.Exhaustive = v.exhaustive
	problem, err := NewProblem(tables, sc.spec)
	if err != nil {
		t.Fatal(err)
	}
	return problem
}

func (sc scenario) attack(t *testing.T, v variant) spec.Result {
	t.Helper()
	problem := sc.problem(t, v)
	var shards shardedSearch
	for i := range max(v.shards, 1) {
		shards = append(shards, problem.NewSearch(Shard{Index: i, Count: max(v.shards, 1)}))
	}
	// A second target in the batch makes every search replay its moves.
	openings := []Opening{shards[0].Open(sc.target)}
	if v.shards > 1 && sc.spec.TargetClass == "" {
		openings = append(openings, shards[1].Open(1))
	}
	if v.surveyed {
		shards[0].survey.make(&shards[0].state)
	}
	results, err := Attack(t.Context(), shards, openings)
	if err != nil {
		t.Fatal(err)
	}
	return results[0].Result
}

func TestEveryStepMatchesTheDefinition(t *testing.T) {
	t.Parallel()
	stops, kinds := map[spec.Stop]int{}, map[spec.Kind]int{}
	for seed := range *scenarios {
		sc := randomScenario(seed, 48)
		got := sc.attack(t, variant{shortlistLength: 1 + seed%7, surveyed: seed%2 == 0})
		t.Run(strconv.Itoa(seed), func(t *testing.T) { judge(t, sc.define(), got) })
		stops[got.Stop]++
		for _, f := range got.Flips {
			kinds[f.Kind]++
		}
	}
	if len(stops) != 5 || len(kinds) != 4 {
		t.Errorf("the scenarios miss a stop or a kind of flip: %v, %v", stops, kinds)
	}
}

const tolerance = 1e-9

func number(t *testing.T, id string) int {
	t.Helper()
	v, err := strconv.Atoi(id)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// judge replays a result against the definition.
func judge(t *testing.T, d *definition, got spec.Result) {
	t.Helper()
	attackers := judgeAttackers(t, d, got)
	margin, cleanLead := d.margin(), leadOf(d.logits(), d.label)
	if math.Abs(got.MarginBefore-margin) > tolerance {
		t.Fatalf("margin before is %v, want %v", got.MarginBefore, margin)
	}
	var brokenAt *int
	for step := 0; ; step++ {
		if brokenAt == nil && d.success() > tolerance/100 {
			brokenAt = new(step)
		}
		trials := d.candidates(attackers)
		var best trial
		lowest := math.Inf(1)
		for _, c := range trials {
			if m := d.marginAfter(c); m < lowest-tolerance/1000 {
				best, lowest = c, m
			}
		}
		stop, stopped := spec.StopNoGain, true
		switch {
		case d.spec.UntilMisclassified && brokenAt != nil:
			stop = spec.StopMisclassified
		case len(attackers) == 0:
			stop = spec.StopNoAttackers
		case step == d.budget:
			stop = spec.StopBudget
		case len(trials) == 0:
			stop = spec.StopConstrained
		default:
			stopped = margin-lowest <= 1e-9
		}
		if stopped {
			if step != len(got.Flips) || stop != got.Stop {
				t.Fatalf("stopped as %v after %d flips, want %v after %d", got.Stop, len(got.Flips), stop, step)
			}
			break
		}
		want := spec.Flip{Kind: d.kind(best), Node: strconv.Itoa(best.attacker), Other: strconv.Itoa(best.other)}
		if best.feature {
			want.Other, want.Feature = "", new(best.other)
		}
		if step >= len(got.Flips) {
			t.Fatalf("stopped as %v after %d flips, but %v leaves %v", got.Stop, step, want, lowest)
		}
		if f := got.Flips[step]; f.String() != want.String() || math.Abs(f.Margin-lowest) > tolerance {
			t.Fatalf("flip %d is %v, leaving %v; want %v, leaving %v", step, f, f.Margin, want, lowest)
		}
		d.commit(best)
		margin = lowest
	}

	want := spec.Survived
	switch {
	case math.Abs(cleanLead) <= 1e-4:
		want = spec.Undecided
	case cleanLead < 0:
		want = spec.AlreadyWrong
	case brokenAt != nil:
		want = spec.Broken
	case got.Stop == spec.StopConstrained || got.Stop == spec.StopNoAttackers:
		want = spec.Blocked
	}
	if got.Status != want || !cmp.Equal(got.FlipsToBreak, brokenAt) || math.Abs(got.MarginAfter-margin) > tolerance {
		t.Fatalf("got %+v; want status %v, margin %v; flips to break: %s", got, want, margin, cmp.Diff(brokenAt, got.FlipsToBreak))
	}
}

func judgeAttackers(t *testing.T, d *definition, got spec.Result) []int {
	t.Helper()
	var want []int
	switch {
	case d.spec.Influencers > 0:
		margins := map[int]float64{}
		for v, adjacent := range d.adjacent[d.target] {
			if adjacent && !d.frozen(v) {
				want, margins[v] = append(want, v), d.marginAfter(trial{attacker: d.target, other: v})
			}
		}
		slices.SortStableFunc(want, func(a, b int) int { return int(math.Trunc((margins[a] - margins[b]) * 1e12)) })
		want = want[:min(len(want), d.spec.Influencers)]
	case len(d.spec.Attackers) > 0:
		for _, id := range d.spec.Attackers {
			if a := number(t, id); !slices.Contains(want, a) {
				want = append(want, a)
			}
		}
	case !d.frozen(d.target):
		want = []int{d.target}
	}
	if !slices.EqualFunc(got.Attackers, want, func(id string, v int) bool { return number(t, id) == v }) {
		t.Fatalf("attackers are %v, want %v", got.Attackers, want)
	}
	return want
}

func TestResultsDoNotDependOnHowTheSearchIsOrganised(t *testing.T) {
	t.Parallel()
	for seed := range *scenarios / 2 {
		sc := randomScenario(seed, 1500)
		if seed%5 == 0 {
			sc.spec.Budget.Flips = 150
		}
		want := sc.attack(t, variant{exhaustive: true})
		for _, v := range []variant{
			{},
			{shortlistLength: 2},
			{shortlistLength: 9},
			{shortlistLength: 20, surveyed: true},
			{shortlistLength: 40, shards: 2},
			{shortlistLength: 16, shortlistBytes: 5000},
			{shards: 5, exhaustive: true},
		} {
			if diff := cmp.Diff(want, sc.attack(t, v)); diff != "" {
				t.Fatalf("seed %d, %+v (-exhaustive +got):\n%s", seed, v, diff)
			}
		}
	}
}
