package nettack

import (
	"fmt"
	"slices"
	"sync"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// Overview describes the graph, and the surrogate's showing on it. It leaves Targets to the caller.
func (p *Problem) Overview() spec.Overview {
	o := spec.Overview{Graph: p.Graph.Info(), Accuracy: p.evaluate(p.spec.Seed).accuracy}
	note := func(format string, args ...any) { o.Notes = append(o.Notes, fmt.Sprintf(format, args...)) }
	if p.flipsEdges() && p.degreeTest == nil && p.spec.DegreeTest.Use == spec.Auto {
		note("The degree test is off: below %d nodes it forbids nearly every flip.", spec.DegreeTestMinNodes)
	}
	if p.spec.Surrogate != "" && !p.Graph.HasSplit() {
		note("The test nodes come from a random split (seed %d), so the given surrogate may have been trained on some.", p.spec.Seed)
	}
	if p.spec.Cumulative {
		note("Each target is attacked on the graph that the earlier ones left. Its margins and status are those at its turn, the degree test starts afresh, and a later target may undo its flips.")
	}
	if p.goal != anyClass {
		note("Margins are against class %s alone, and a target survives unless that class is predicted, even if another wrong one is.", p.spec.TargetClass)
	}
	switch a := o.Accuracy; {
	case p.blank():
		note("Every weight of the surrogate is zero, so every target is undecided. Are the features all zero, or nearly?")
	case a.Weak() && a.Correct > a.Majority:
		note("The surrogate (%.3f) barely beats naming the most common class (%.3f), so these results say little.", a.Correct, a.Majority)
	case a.Weak():
		note("The surrogate (%.3f) does not even beat naming the most common class (%.3f), so these results say little.", a.Correct, a.Majority)
	}
	return o
}

func (t *Tables) blank() bool {
	return !slices.ContainsFunc(t.W.Data, func(w float64) bool { return w != 0 })
}

// An evaluation is the surrogate's showing on the test nodes of one seed's split.
type evaluation struct {
	seed         uint64
	accuracy     spec.Accuracy
	clearlyRight func() []int32 // by falling margin
}

// evaluationCache keeps the last evaluation, since one costs a pass over the graph.
type evaluationCache struct {
	sync.Mutex
	last *evaluation
}

func (t *Tables) evaluate(seed uint64) *evaluation {
	cache := &t.evaluations
	cache.Lock()
	defer cache.Unlock()
	if cache.last != nil && (cache.last.seed == seed || t.Graph.HasSplit()) {
		return cache.last
	}
	nodes := surrogate.Labelled(t.Graph, t.Graph.Split(seed).Nodes(graph.Test))
	margins := t.Margins(nodes)
	cache.last = &evaluation{
		seed:         seed,
		accuracy:     surrogate.Accuracy(t.Graph, nodes, margins),
		clearlyRight: sync.OnceValue(func() []int32 { return rankClearlyRight(nodes, margins) }),
	}
	return cache.last
}

func rankClearlyRight(nodes []int32, margins []float64) []int32 {
	var ranking []scoredNode
	for i, margin := range margins {
		if margin > undecidedWithin {
			ranking = append(ranking, scoredNode{node: nodes[i], score: -snap(margin)})
		}
	}
	return lowestScores(ranking, len(ranking))
}
