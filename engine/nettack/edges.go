package nettack

import "math"

// An edgeSearch is an edgeFlip with the part of its effect that no far end changes.
type edgeSearch struct {
	edgeFlip
	rootD float64 // √d_u after the flip
	// Search.base holds S with these multiples of the attacker's rows added.
	baseTerms      terms
	baseLead       float64
	attackerSpread float64 // of its G
	roundoff       float64 // bounds the float64 error in a lead
}

// beginEdges starts on the additions or the removals of the attacker that s.near describes.
func (s *Search) beginEdges(add bool) edgeSearch {
	a := &s.near
	e := edgeSearch{edgeFlip: s.edgeFlip(a, add), attackerSpread: spread(a.g[:s.classes])}
	e.rootD = math.Sqrt(e.targetD)
	e.baseTerms = terms{attackerP: e.after - a.weight, attackerG: e.gTerm(a.shared+e.after, e.rescale, 0, 0)}
	for k, sum := range s.sum {
		s.base[k] = sum + e.baseTerms.attackerP*a.p[k] + e.baseTerms.attackerG*a.g[k]
	}
	e.baseLead = s.lead(s.base)
	e.roundoff = s.roundoff(s.base)
	s.tried.Clear()
	s.verdicts = degreeVerdicts{}
	return e
}

// try scores the flip with far end v exactly, if it is admissible and in the shard.
func (s *Search) try(e *edgeSearch, v int32) {
	if !s.farEnds.has(v) || !s.tried.Append(v) || !s.admitsEdge(&e.edgeFlip, v) {
		return
	}
	s.spent += scoreCost
	s.sumAfterEdge(s.trial, &e.edgeFlip, v)
	if move, margin := edgeMove(e.attacker.node, v), s.margin(s.trial, e.targetD); s.beats(move, margin) {
		s.keep(move, margin)
	}
}

// tryNear is try for a node that the clean tables cannot vouch for. It first bounds the flip's
// effect by the spreads of v's rows, given that v shares at most maxShared with the target's
// neighbours.
func (s *Search) tryNear(e *edgeSearch, v int32, maxShared float64) {
	if s.spec.Exhaustive || s.touched.Has(v) || v == s.target {
		s.try(e, v)
		return
	}
	degree := float64(s.Graph.Degree(v))
	far := end{d: degree + 1}
	if s.neighbors.Has(v) {
		far.weight, far.shared = 1/far.d, 1/s.d(s.target)
	}
	t := e.terms(&far)
	// The rescaling differs from 1 by less than 1/(2·degree).
	farG := math.Abs(t.farG) + min(maxShared, s.surroundings.maxShared(degree))/(2*degree)
	drift := min(s.surroundings.totalSpread, degree*s.surroundings.maxSpread)
	spreads := s.spreads[v]
	reach := farG*float64(spreads.g) + math.Abs(t.farP)*(float64(spreads.p)+drift) +
		math.Abs(t.attackerG-e.baseTerms.attackerG)*e.attackerSpread
	if e.baseLead-reach*(1+float32Error)-e.roundoff <= s.limit(e.rootD) {
		s.try(e, v)
	}
}

func (s *Search) removeEdges() {
	list := s.overlay.Neighbors(s.near.node)
	if len(list) <= 1 {
		return
	}
	e := s.beginEdges(false)
	for _, v := range s.farEnds.clip(list) {
		s.tryNear(&e, v, math.Inf(1))
	}
}

func (s *Search) addEdges() {
	e := s.beginEdges(true)
	around := &s.surroundings
	// An attacker outside S reaches it only through the neighbours that a far end shares with the
	// target. All other far ends tie, which no bound can resolve, so the first of them stands for all.
	outside := e.after == 0 && !s.spec.Exhaustive
	if outside || around.surveyed || !s.addFarEdges(&e) {
		around.survey(&s.state, s.farEnds)
		if !outside {
			s.addFarEdges(&e)
		} else if e.baseLead-e.roundoff <= s.limit(e.rootD) {
			s.tryFirstStranger(&e)
		}
		for _, v := range around.twoHop.Members() {
			const roundedUp = 1.25 // covers a float32 sum of millions of terms
			s.tryNear(&e, v, roundedUp*float64(around.shared[v]))
		}
	}
	for _, v := range s.touched.Members() {
		s.try(&e, v)
	}
	if !e.direct {
		for _, v := range s.farEnds.clip(s.neighbors.Members()) {
			s.tryNear(&e, v, math.Inf(1))
		}
	}
}

func (s *Search) tryFirstStranger(e *edgeSearch) {
	s.farEnds.any(func(v int32) bool {
		stranger := !s.inSum(v) && !s.surroundings.twoHop.Has(v) && s.admitsEdge(&e.edgeFlip, v)
		if stranger {
			s.try(e, v)
		}
		return stranger
	})
}
