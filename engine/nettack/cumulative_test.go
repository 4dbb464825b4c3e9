package nettack

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

func attackInTurn(tb testing.TB, c *Cumulative, targets []int32) (results []spec.Result) {
	tb.Helper()
	for _, target := range targets {
		result := must(Attack(tb.Context(), shardedSearch{c.search}, []Opening{c.Open(target)}))[0].Result
		keep(tb, c, result)
		results = append(results, result)
	}
	return results
}

func keep(tb testing.TB, c *Cumulative, results ...spec.Result) {
	tb.Helper()
	for _, result := range results {
		if err := c.Keep(result.Flips); err != nil {
			tb.Fatal(err)
		}
	}
}

// The costs that make the bands afresh for every target, now and then, and never.
var indexCosts = []float64{0, 20, math.Inf(1)}

func (sc scenario) cumulative(t *testing.T, v variant, indexCost float64) *Cumulative {
	t.Helper()
	problem := sc.problem(t, v)
	problem.indexCost = indexCost
	return problem.NewCumulative()
}

// turns draws targets that often repeat or neighbour one another.
func (sc scenario) turns(t *testing.T, seed, count int) []int32 {
	t.Helper()
	r, targets := rand.New(rand.NewPCG(uint64(seed), 0)), []int32{sc.target}
	for last := sc.target; len(targets) < count; targets = append(targets, last) {
		last = pickOne(r, r.Int32N(int32(sc.g.Nodes())), pickOne(r, append(sc.g.Neighbors(last), last)...))
	}
	return slices.DeleteFunc(targets, sc.problem(t, variant{}).hasGoalClass)
}

// graph builds the graph that the definition has come to.
func (d *definition) graph() *graph.Graph {
	p := graph.Parts{Nodes: d.g.Nodes(), Classes: d.g.Classes(), Starts: []int64{0}, Features: graph.Features{Columns: d.g.Features().Columns}}
	for v, row := range d.adjacent {
		for w, adjacent := range row {
			if adjacent {
				p.Ends = append(p.Ends, int32(w))
			}
		}
		p.Starts = append(p.Starts, int64(len(p.Ends)))
		for i := range p.Features.Columns {
			p.Features.Values = append(p.Features.Values, float32(d.x.At(v, i)))
		}
	}
	g, _, err := graph.Build(p)
	return must(g, err)
}

func TestCumulativeMatchesTheDefinition(t *testing.T) {
	t.Parallel()
	undone := 0
	for seed := range *scenarios / 2 {
		sc := randomScenario(seed, 32)
		targets := sc.turns(t, seed, 6)
		results := attackInTurn(t, sc.cumulative(t, variant{shortlistLength: 1 + seed%7}, indexCosts[seed%3]), targets)
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			current := sc.g
			for i, got := range results {
				sc.target = targets[i]
				original, d := sc.define(), define(current, sc.weights, sc.spec, int(sc.target))
				d.label, d.budget, d.linked = original.label, original.budget, original.linked
				if got.Degree != sc.g.Degree(sc.target) || got.Label != sc.g.Classes()[d.label] {
					t.Fatalf("the degree or label of %+v is not the original graph's", got)
				}
				judge(t, d, got)
				for _, f := range got.Flips {
					if f.Kind == spec.RemoveEdge && !original.adjacent[number(t, f.Node)][number(t, f.Other)] {
						undone++
					}
				}
				current = d.graph()
			}
		})
	}
	if undone == 0 {
		t.Error("no target undoes an earlier flip")
	}
}

func TestCumulativeDoesNotDependOnPruningOrReplay(t *testing.T) {
	t.Parallel()
	for seed := range *scenarios / 4 {
		sc := randomScenario(seed, 800)
		targets := sc.turns(t, seed, 24)
		want := attackInTurn(t, sc.cumulative(t, variant{exhaustive: true}, 0), targets)
		for i, v := range []variant{{}, {shortlistLength: 2}, {shortlistLength: 9}, {exhaustive: true}} {
			for j, indexCost := range indexCosts {
				c, replayed := sc.cumulative(t, v, indexCost), (i+j)%2*len(targets)/2
				keep(t, c, want[:replayed]...)
				if diff := cmp.Diff(want[replayed:], attackInTurn(t, c, targets[replayed:])); diff != "" {
					t.Fatalf("seed %d, %+v, index cost %v, %d replayed (-want +got):\n%s", seed, v, indexCost, replayed, diff)
				}
			}
		}
	}
}

func TestUpdatedTablesHaveTheBitsOfFreshOnes(t *testing.T) {
	t.Parallel()
	for seed := range *scenarios / 4 {
		sc := randomScenario(seed, 300)
		c := sc.cumulative(t, variant{}, math.Inf(1))
		attackInTurn(t, c, sc.turns(t, seed, 10))
		c.updateTables()
		for model, g := range map[*surrogate.Model]*graph.Graph{c.search.Model: c.editor.Graph(), c.search.original.Model: sc.g} {
			if fresh := must(surrogate.Apply(g, sc.weights)); !slices.Equal(model.G.Data, fresh.G.Data) || !slices.Equal(model.P.Data, fresh.P.Data) {
				t.Fatalf("seed %d: the tables differ (original: %t)", seed, g == sc.g)
			}
		}
	}
}
