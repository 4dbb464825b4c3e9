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

// beginEdges starts on the additions or the removals of an attacker.
func (s *Search) beginEdges(a *end, add bool) edgeSearch {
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

// try scores the flip with far end v exactly, if it is admissible and in the shard, and reports
// whether it did.
func (s *Search) try(e *edgeSearch, v int32) bool {
	if !s.farEnds.has(v) || !s.tried.Append(v) || !s.admitsEdge(&e.edgeFlip, v) {
		return false
	}
	s.sumAfterEdge(s.trial, &e.edgeFlip, v)
	if move, margin := EdgeMove(e.attacker.node, v), s.margin(s.trial, e.targetD); s.beats(move, margin) {
		s.keep(move, margin)
	}
	return true
}

// tryNear is try for a node near the target or the attacker, which the shortlists cannot vouch for.
// It first bounds the flip's effect without reading the node's list of neighbours.
func (s *Search) tryNear(e *edgeSearch, v int32) {
	around := &s.surroundings
	usesP := e.direct || s.neighbors.Has(v)
	if s.spec.Exhaustive || s.touched.Has(v) || v == s.target {
		s.try(e, v)
		return
	}
	room, spreads := s.limit(e.rootD)+e.roundoff, s.spreads[v]
	// Whatever its degree, an end's G then counts for no more than the attacker's weight, rescaled,
	// and half of the largest weight that it could share.
	if !usesP && e.baseLead-(1.5*e.after+around.maxWeight/2)*float64(spreads.g) > room {
		return
	}

	degree := float64(s.Graph.Degree(v))
	far := end{d: degree + 1}
	if s.neighbors.Has(v) {
		far.weight, far.shared = 1/far.d, 1/s.d(s.target)
	}
	shared := min(around.totalWeight, degree*around.maxWeight)
	if s.survey.done {
		shared = min(shared, float64(s.survey.of(v).shared))
	}
	t := e.terms(&far)
	// The weight shared with the target's neighbours moves farG, by less than 1/(2·degree) for each unit.
	otherFarG := t.farG - e.step*shared/(2*max(degree, 1))
	attackerG := t.attackerG - e.baseTerms.attackerG
	room += math.Abs(t.farP) * min(around.totalDrift, degree*around.maxDrift)
	reach := (1 + float32Error) * (max(math.Abs(t.farG), math.Abs(otherFarG))*float64(spreads.g) +
		math.Abs(t.farP)*float64(spreads.p) + math.Abs(attackerG)*e.attackerSpread)
	if e.baseLead-reach > room {
		return
	}

	y, base, g, p, ag := s.label, s.base[:s.classes], s.G.Row(v), s.P.Row(v), e.attacker.g
	for c := range base {
		lead := base[y] - base[c]
		if lead-reach > room || !s.isRival(int32(c)) {
			continue
		}
		lead += min(t.farG*(g[y]-g[c]), otherFarG*(g[y]-g[c])) + attackerG*(ag[y]-ag[c])
		if usesP {
			lead += t.farP * (p[y] - p[c])
		}
		if lead-float32Error*reach <= room {
			s.try(e, v)
			return
		}
	}
}

// removeEdges looks only at the attacker's clean neighbours, since no flip is made twice.
func (s *Search) removeEdges(attacker *end) {
	if s.overlay.Degree(attacker.node) <= 1 {
		return
	}
	e, list := s.beginEdges(attacker, false), s.Graph.Neighbors(attacker.node)
	if e.direct {
		s.tryAll(&e, &s.cuts, list)
		return
	}
	for _, v := range s.farEnds.clip(list) {
		s.tryNear(&e, v)
	}
}

func (s *Search) addEdges(attacker *end) {
	e := s.beginEdges(attacker, true)
	switch {
	case e.after == 0 && !s.spec.Exhaustive:
		s.addEdgesFromOutside(&e)
	case !s.addFarEdges(&e):
		s.survey.make(&s.state)
		s.addFarEdges(&e)
	}
	if e.after > 0 || s.spec.Exhaustive {
		s.addEdgesToMoved(&e)
	}
	switch {
	case !e.direct:
		s.tryAll(&e, &s.joins, s.neighbors.Members(), s.touched.Members())
	case len(s.ends) > 1: // a lone direct attacker has already flipped its edge to each touched node
		for _, v := range s.touched.Members() {
			s.try(&e, v)
		}
	}
}

// addEdgesToMoved tries the nodes for which the bands no longer vouch.
func (s *Search) addEdgesToMoved(e *edgeSearch) {
	for _, v := range s.moved.Members() {
		s.tryNear(e, v)
	}
	s.spentOnMoved += boundCost * float64(len(s.moved.Members()))
}

// addEdgesFromOutside serves an attacker that is no term of S. It reaches the target only through
// the neighbours that a far end shares with it. All other far ends tie, which no bound can
// resolve, so the first of them stands for all.
func (s *Search) addEdgesFromOutside(e *edgeSearch) {
	s.survey.make(&s.state)
	if e.baseLead-e.roundoff <= s.limit(e.rootD) {
		s.farEnds.any(func(v int32) bool {
			stranger := !s.inSum(v) && !s.touched.Has(v) && !s.survey.visited.Has(v) && s.admitsEdge(&e.edgeFlip, v)
			if stranger {
				s.try(e, v)
			}
			return stranger
		})
	}
	for _, v := range s.survey.visited.Members() {
		// A rescaling is within a half of 1, which rules out nearly all that lie behind hubs.
		if s.farEnds.has(v) && e.baseLead-e.roundoff-float64(s.survey.of(v).shared)/2*float64(s.spreads[v].g) <= s.limit(e.rootD) {
			s.tryNear(e, v)
		}
	}
}
