package nettack

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// Targets returns the nodes that the spec asks for, in the order of the results. With a target
// class, sets and random draws leave out the nodes of that class. Its errors match [spec.ErrInvalid].
func (p *Problem) Targets() ([]int32, error) {
	want := p.spec.Targets
	if len(want.IDs) > 0 {
		if i := slices.IndexFunc(p.targets, p.hasGoalClass); i >= 0 {
			return nil, spec.Invalidf("target %q is already of the target class %q", want.IDs[i], p.spec.TargetClass)
		}
		return p.targets, nil
	}

	const targetStream = 0x746172676574
	random := rand.New(rand.NewPCG(p.spec.Seed, targetStream))
	var nodes []int32
	switch {
	case want.Random > 0:
		from, noun := p.Graph.EveryNode(), "nodes"
		if want.Set == spec.Test {
			from, noun = p.Graph.Split(p.spec.Seed).Nodes(graph.Test), "test nodes"
		}
		if nodes = p.eligible(from); want.Random > len(nodes) {
			return nil, spec.Invalidf("cannot draw %d random targets from %d %s", want.Random, len(nodes), noun)
		}
		nodes = slices.Clone(draw(nodes, want.Random, random))
	case want.Set == spec.All:
		nodes = p.eligible(p.Graph.EveryNode())
	case want.Set == spec.Test:
		nodes = p.eligible(p.Graph.Split(p.spec.Seed).Nodes(graph.Test))
	default:
		if nodes = p.paperTargets(random); len(nodes) == 0 {
			return nil, p.whyNoPaperTargets()
		}
	}
	if len(nodes) == 0 {
		return nil, spec.Invalidf("the target set %q is empty", want.Set)
	}
	return nodes, nil
}

func (p *Problem) whyNoPaperTargets() error {
	cause := "the surrogate gets no test node clearly right"
	switch {
	case p.blank():
		return spec.Invalidf("every weight of the surrogate is zero, so it predicts nothing; are the features all zero, or nearly?")
	case p.evaluate(p.spec.Seed).accuracy.Nodes == 0:
		cause = "the split has no labelled test node"
	case p.goal != anyClass:
		cause += " outside the target class"
	}
	return spec.Invalidf("%s, so the paper's rule picks no target; name the targets, or ask for all", cause)
}

func (p *Problem) eligible(nodes []int32) []int32 { return slices.DeleteFunc(nodes, p.hasGoalClass) }

func (p *Problem) hasGoalClass(v int32) bool { return p.goal != anyClass && p.ClassOf(v) == p.goal }

// ClassOf returns v's class or, if it has none, its clean prediction.
func (t *Tables) ClassOf(v int32) int32 {
	if label := t.Graph.Label(v); label != graph.NoLabel {
		return label
	}
	sum := make([]float64, t.P.Stride)
	t.SumTo(sum, v)
	return surrogate.Predict(sum[:t.classes])
}

// draw moves up to count random nodes to the front, and returns them.
func draw(nodes []int32, count int, random *rand.Rand) []int32 {
	count = min(count, len(nodes))
	for i := range count {
		j := i + random.IntN(len(nodes)-i)
		nodes[i], nodes[j] = nodes[j], nodes[i]
	}
	return nodes[:count]
}

func (p *Problem) paperTargets(random *rand.Rand) []int32 {
	const highest, lowest, drawn = 10, 10, 20
	nodes := p.eligible(slices.Clone(p.evaluate(p.spec.Seed).clearlyRight()))
	if len(nodes) <= highest+lowest+drawn {
		return nodes
	}
	middle := nodes[highest : len(nodes)-lowest]
	return slices.Concat(nodes[:highest], nodes[len(nodes)-lowest:], draw(middle, drawn, random))
}

type scoredNode struct {
	node  int32
	score float64
}

// lowestScores returns up to count nodes by rising score; of equals, the lower node first.
func lowestScores(scored []scoredNode, count int) []int32 {
	slices.SortFunc(scored, func(a, b scoredNode) int {
		return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(a.node, b.node))
	})
	nodes := make([]int32, min(count, len(scored)))
	for i := range nodes {
		nodes[i] = scored[i].node
	}
	return nodes
}
