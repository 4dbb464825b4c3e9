package nettack

import (
	"fmt"
	"sync"
	"testing"

	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// BenchmarkFlip times the search alone, on one core, over targets that it has not seen.
func BenchmarkFlip(b *testing.B) {
	for _, size := range []struct {
		name  string
		shape generate.Shape
	}{
		{"3k", generate.Shape{Nodes: 3000, Edges: 6000, Classes: 7, Features: 1500}},
		{"169k", generate.Shape{Nodes: 169_343, Edges: 1_140_000, Classes: 40, Features: 128, Dense: true}},
		{"1M", generate.Shape{Nodes: 1_000_000, Edges: 10_000_000, Classes: 16, Features: 32, Dense: true}},
	} {
		tables := sync.OnceValue(func() *Tables {
			size.shape.Homophily = generate.DefaultHomophily
			g := must(generate.Graph(size.shape))
			return must(NewTables(g, must(surrogate.Train(b.Context(), g, g.Split(0)))))
		})
		run := func(name string, s spec.Spec, targets func(*Problem) []int32) {
			b.Run(size.name+"/"+name, func(b *testing.B) {
				problem := must(NewProblem(tables(), s))
				search, nodes, flips := problem.NewSearch(Whole), targets(problem), 0
				for i := 0; b.Loop(); i++ {
					opening := search.Open(nodes[i%len(nodes)])
					flips += len(must(Attack(b.Context(), shardedSearch{search}, []Opening{opening}))[0].Result.Flips)
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(flips), "µs/flip")
			})
		}
		five, every := spec.Budget{Flips: 5}, func(p *Problem) []int32 { return p.Graph.EveryNode() }
		for _, targets := range []int{40, 2000} {
			b.Run(fmt.Sprint(size.name, "/cumulative-", targets), func(b *testing.B) {
				problem := must(NewProblem(tables(), spec.Spec{Budget: five, Targets: spec.Targets{Random: targets}}))
				for b.Loop() { // the copy of the tables is part of the cost
					attackInTurn(b, problem.NewCumulative(), must(problem.Targets()))
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*targets), "µs/target")
			})
		}
		run("direct", spec.Spec{Budget: five}, every)
		run("influencers", spec.Spec{Budget: five, Influencers: 5}, every)
		run("distant", spec.Spec{Budget: five, Attackers: []string{"1", "2"}}, every)
		run("exhaustive", spec.Spec{Budget: five, Exhaustive: true}, every)
		run("hub", spec.Spec{Budget: spec.Budget{Flips: 100}}, largestHub)
		run("hub-influencers", spec.Spec{Budget: spec.Budget{Flips: 100}, Influencers: 5}, largestHub)
		run("hub-whole-budget", spec.Spec{}, func(p *Problem) []int32 { return must(p.Targets())[:1] })
		if !size.shape.Dense {
			run("both", spec.Spec{Budget: five, Perturb: spec.EdgesAndFeatures}, every)
		}
	}
}

func largestHub(p *Problem) []int32 {
	var hub int32
	for v := range int32(p.Graph.Nodes()) {
		if p.Graph.Degree(v) > p.Graph.Degree(hub) {
			hub = v
		}
	}
	return []int32{hub}
}
