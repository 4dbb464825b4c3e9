package nettack

import (
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// undecidedWithin is how near zero a clean margin is too near to call.
const undecidedWithin = 1e-4

// Open describes a node of the graph as a target, and chooses its attackers.
func (s *Search) Open(target int32) Opening {
	g := s.Graph
	s.restart(target, s.original.label(target))
	attackers := s.chooseAttackers()
	s.setAttackers(attackers)

	d := s.d(target)
	margin := s.margin(s.sum, d)
	r := spec.Result{
		Target:       g.ID(target),
		Label:        g.Classes()[s.label],
		Degree:       s.original.Graph.Degree(target),
		Attackers:    make([]string, len(attackers)),
		MarginBefore: margin,
		MarginAfter:  margin,
		Flips:        []spec.Flip{},
	}
	for i, a := range attackers {
		r.Attackers[i] = g.ID(a)
	}
	switch lead := surrogate.Lead(s.sum[:s.classes], s.label) / math.Sqrt(d); {
	case math.Abs(lead) <= undecidedWithin:
		r.Status = spec.Undecided
	case lead < 0:
		r.Status = spec.AlreadyWrong
	}
	if s.broken(s.sum, d) {
		r.FlipsToBreak = new(0)
	}
	return Opening{
		Query:       Query{Target: target, Label: s.label, Attackers: attackers},
		Result:      r,
		Budget:      s.spec.Budget.For(r.Degree),
		UntilBroken: s.spec.UntilMisclassified,
	}
}

func (s *Search) chooseAttackers() []int32 {
	switch {
	case len(s.attackers) > 0:
		return slices.Clone(s.attackers)
	case s.spec.Influencers > 0:
		return s.chooseInfluencers()
	case s.frozen.Has(s.target):
		return nil
	default:
		return []int32{s.target}
	}
}

// chooseInfluencers ranks the neighbours by the margin that cutting their edge to the target
// would leave, admissible or not.
func (s *Search) chooseInfluencers() []int32 {
	s.setAttackers([]int32{s.target})
	cut := s.edgeFlip(&s.ends[0], false)
	scored := make([]scoredNode, 0, len(s.neighbors.Members()))
	for _, w := range s.neighbors.Members() {
		if !s.frozen.Has(w) {
			s.sumAfterEdge(s.trial, &cut, w)
			scored = append(scored, scoredNode{node: w, score: s.margin(s.trial, cut.targetD)})
		}
	}
	return lowestScores(scored, s.spec.Influencers)
}
