package nettack

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// undecidedWithin is how near zero a clean margin is too near to call.
const undecidedWithin = 1e-4

// Open describes a node of the graph as a target, and chooses its attackers.
func (s *Search) Open(target int32) Opening {
	q := s.Aim(target, s.original.ClassOf(target))
	s.setAttackers(q.Attackers)
	return s.opening(q, s.sum, s.d(target))
}

// Aim returns the first query for a target of the given class, with the attackers that the spec asks for.
func (s *Search) Aim(target, label int32) Query {
	s.restart(target, label)
	attackers := s.chooseAttackers()
	s.setAttackers(nil)
	return Query{Target: target, Label: label, Attackers: attackers}
}

// OpenAt is [Search.Open] for a first query from elsewhere. If the logits are not nil, they are
// another model's for the target, and stand in for the surrogate's.
func (s *Search) OpenAt(q Query, logits []float64) (Opening, error) {
	if err := s.MoveTo(q); err != nil {
		return Opening{}, err
	}
	if logits != nil {
		return s.opening(q, logits, 1), nil
	}
	return s.opening(q, s.sum, s.d(q.Target)), nil
}

// opening takes the target's logits as sum/√d.
func (s *Search) opening(q Query, sum []float64, d float64) Opening {
	g, target, attackers, margin := s.Graph, q.Target, q.Attackers, s.margin(sum, d)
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
	switch lead := surrogate.Lead(sum[:s.classes], s.label) / math.Sqrt(d); {
	case math.Abs(lead) <= undecidedWithin:
		r.Status = spec.Undecided
	case lead < 0:
		r.Status = spec.AlreadyWrong
	}
	if s.broken(sum, d) {
		r.FlipsToBreak = new(0)
	}
	return Opening{
		Query:       q,
		Result:      r,
		Budget:      s.spec.Budget.For(r.Degree),
		UntilBroken: s.spec.UntilMisclassified,
	}
}

func (s *Search) chooseAttackers() []int32 {
	switch {
	case len(s.attackers) > 0:
		return slices.Clone(s.attackers)
	case s.spec.Method == spec.NettackIn:
		return s.drawInfluencers()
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

// drawInfluencers takes neighbours at random, as the paper's experiments do.
func (s *Search) drawInfluencers() []int32 {
	const influencerStream = 0x696e666c << 32
	random := rand.New(rand.NewPCG(s.spec.Seed, influencerStream|uint64(s.target)))
	neighbors := slices.DeleteFunc(slices.Clone(s.neighbors.Members()), s.frozen.Has)
	return draw(neighbors, s.spec.MostAttackers(), random)
}
