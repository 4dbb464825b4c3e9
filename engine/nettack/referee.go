package nettack

import "github.com/graphsiege/graphsiege/engine/spec"

// This file lets a search referee the moves that other methods choose. Everything here speaks of the
// query that the search last moved to, and of moves by its attackers.

// Adds reports whether the move would make its edge or feature present.
func (s *Search) Adds(m Move) bool {
	if m.IsEdge() {
		return !s.overlay.HasEdge(m.Attacker(), m.Other())
	}
	return s.featureSign(m.Attacker(), m.Other()) > 0
}

// Admits reports whether the move is one that the spec allows, and passes the tests.
func (s *Search) Admits(m Move) bool {
	add := s.Adds(m)
	switch {
	case add && !s.mayAdd(), !add && !s.mayRemove():
		return false
	case m.IsEdge():
		f := s.edgeFlip(s.attacker(m.Attacker()), add)
		s.verdicts = degreeVerdicts{}
		return s.flipsEdges() && s.admitsEdge(&f, m.Other())
	default:
		return s.flipsFeatures() && s.admitsFeature(m.Attacker(), m.Other(), stepOf(add))
	}
}

// Require adds a test that every edge flip must pass, until the search is closed.
func (s *Search) Require(passes func(Move) bool) { s.required = passes }

// Rate describes a move, with the margin that it leaves the surrogate.
func (s *Search) Rate(m Move) Candidate {
	a, other, add, d := s.attacker(m.Attacker()), m.Other(), s.Adds(m), s.d(s.target)
	flip := spec.Flip{Node: s.Graph.ID(a.node), Kind: spec.KindOf(m.IsEdge(), add)}
	if m.IsEdge() {
		f := s.edgeFlip(a, add)
		s.sumAfterEdge(s.trial, &f, other)
		flip.Other, d = s.Graph.ID(other), f.targetD
	} else {
		s.sumAfterFeature(s.trial, a, other, stepOf(add))
		flip.Feature, flip.FeatureName = new(int(other)), s.Graph.FeatureName(int(other))
	}
	flip.Margin = s.margin(s.trial, d)
	return Candidate{Finding: Found, Move: m, Rank: flip.Margin, Flip: flip, Broken: flip.Margin < 0 && s.broken(s.trial, d)}
}

// Rerate returns the candidate with the margin of another model, whose logits after the move are given.
func (s *Search) Rerate(c Candidate, logits []float64) Candidate {
	c.Flip.Margin, c.Broken = s.margin(logits, 1), s.broken(logits, 1)
	return c
}

// Stuck answers a query for which no flip is worth making.
func (s *Search) Stuck() Candidate {
	for i := range s.ends {
		if s.hasAdmissibleFlip(&s.ends[i]) {
			return Candidate{Finding: NoGain}
		}
	}
	return Candidate{Finding: NoneAdmissible}
}

// DegreeStatistic returns what the degree test compares with its threshold, even if the test is off.
func (s *Search) DegreeStatistic() float64 {
	return newDegreeTest(s.Tables.degrees, 0).statistic(s.degrees)
}

// Goal returns the class that the attack tries to have predicted, if it has one.
func (p *Problem) Goal() (class int32, targeted bool) { return p.goal, p.goal != anyClass }
