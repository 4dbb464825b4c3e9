package nettack

import (
	"cmp"
	"slices"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// degreeVerdicts remembers the degree test's answers for one edgeFlip, by the far end's degree.
type degreeVerdicts struct{ known, passed uint64 }

// admitsDegree reports whether the flip may have a far end of that degree.
func (s *Search) admitsDegree(f *edgeFlip, degree int) bool {
	attackerDegree := int(f.attacker.d) - 1
	if !f.add && min(degree, attackerDegree) <= 1 {
		return false
	}
	if s.degreeTest == nil {
		return true
	}
	bit := uint64(1) << degree // zero from 64 up, so that those verdicts are not kept
	if s.verdicts.known&bit != 0 {
		return s.verdicts.passed&bit != 0
	}
	s.verdicts.known |= bit
	if !s.degreeTest.passes(s.degrees.flipped(attackerDegree, degree, f.add)) {
		return false
	}
	s.verdicts.passed |= bit
	return true
}

// admitsEdge reports whether the flip with far end v is a candidate, and admissible. An edge
// between two attackers is a candidate of both, and the tie goes to the lower.
func (s *Search) admitsEdge(f *edgeFlip, v int32) bool {
	a := f.attacker.node
	return v != a && v != s.target && !s.frozen.Has(v) &&
		s.admitsDegree(f, s.overlay.Degree(v)) &&
		s.overlay.HasEdge(a, v) != f.add && !s.overlay.Flipped(a, v) &&
		(s.required == nil || s.required(EdgeMove(a, v)))
}

// admitsFeature reports whether attacker a may gain (sign 1) or lose (sign −1) the feature.
func (s *Search) admitsFeature(a, feature int32, sign float64) bool {
	if sign > 0 {
		if s.featureSign(a, feature) < 0 {
			return false
		}
		if test := s.spec.CooccurrenceTest; test.Use != spec.Off {
			own, _ := s.Graph.Features().Row(a)
			if !s.features().cooccurrence().admits(own, feature, cmp.Or(test.Threshold, spec.DefaultCooccurrenceThreshold)) {
				return false
			}
		}
	}
	return !slices.Contains(s.moves, FeatureMove(a, feature))
}

// hasAdmissibleFlip tells a search that gains nothing from one that is allowed nothing. It nearly
// always returns at the first candidate, and runs at most once for a target.
func (s *Search) hasAdmissibleFlip(attacker *end) bool {
	a := attacker.node
	own, _ := s.Graph.Features().Row(a)
	if s.flipsEdges() && s.mayAdd() {
		f := s.beginEdges(attacker, true)
		if s.farEnds.any(func(v int32) bool { return s.admitsEdge(&f.edgeFlip, v) }) {
			return true
		}
	}
	if s.flipsEdges() && s.mayRemove() && s.overlay.Degree(a) > 1 {
		f := s.beginEdges(attacker, false)
		if slices.ContainsFunc(s.farEnds.clip(s.overlay.Neighbors(a)), func(v int32) bool { return s.admitsEdge(&f.edgeFlip, v) }) {
			return true
		}
	}
	return s.flipsFeatures() &&
		(s.mayRemove() && slices.ContainsFunc(s.columns.clip(own), func(i int32) bool { return s.admitsFeature(a, i, -1) }) ||
			s.mayAdd() && s.columns.any(func(i int32) bool { return s.admitsFeature(a, i, 1) }))
}
