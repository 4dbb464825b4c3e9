package nettack

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// A roster is a snapshot, in columns for SIMD, of what flipping an edge to each of many near nodes
// would add to S. It spares a hub with a large budget a pass over its neighbours for every flip.
// There are two: for the target's removals, and for other attackers' additions.
//
// A move makes the rows around its ends stale, and those nodes are tried one by one. An end that is
// a hub shifts too many rows for that, each by little, so it adds to a slack instead. The snapshot
// is taken afresh once working around it has cost as much as that does.
type roster struct {
	taken bool
	spent float64 // since it was last taken

	nodes    []int32
	own      columns   // the terms that depend on the far end alone
	rescaled columns   // its G after the flip, which the attacker's weight multiplies
	weights  []float32 // its weight, which multiplies the attacker's G

	maxWeight, maxSpread float64 // of weights and of rescaled
	slack                float64
	stale                graph.Set
}

func (r *roster) follow(s *state, x *shift) {
	if !r.taken {
		return
	}
	r.stale.Append(x.node)
	list := s.overlay.Neighbors(x.node)
	if len(list) > s.hubDegree {
		// No far end's P counts for more than a half, and no rescaling differs from 1 by more.
		r.slack += (spread(x.g[:s.classes]) + math.Abs(x.weight-x.weightBefore)*r.maxSpread) / 2
		return
	}
	for _, v := range list {
		if s.neighbors.Has(v) || s.touched.Has(v) {
			r.stale.Append(v)
		}
	}
}

func (r *roster) take(s *state, add bool, lists [][]int32) {
	r.nodes, r.weights = r.nodes[:0], r.weights[:0]
	for _, list := range lists {
		for _, v := range list {
			if add || s.neighbors.Has(v) && s.overlay.Degree(v) > 1 {
				r.nodes = append(r.nodes, v)
			}
		}
	}
	r.own.resize(len(r.nodes), s.classes)
	r.rescaled.resize(len(r.nodes), s.classes)
	r.taken, r.spent, r.maxWeight, r.maxSpread = true, 0, 0, 0
	r.stale.Clear()

	// With an attacker of no weight, the far end's own terms are all that remain.
	flip := edgeFlip{attacker: new(end), add: add, direct: !add, step: stepOf(add), rescale: 1}
	far, own, rescaled := &s.far, make([]float64, s.classes), make([]float64, s.classes)
	for i, v := range r.nodes {
		s.describe(far, v)
		t, rescale := flip.terms(far), rescaling(far.d, flip.step)
		for c := range own {
			own[c], rescaled[c] = t.farP*far.p[c]+t.farG*far.g[c], rescale*far.g[c]
		}
		r.own.setRow(i, own)
		r.rescaled.setRow(i, rescaled)
		weight := far.weight
		if add {
			weight += t.farP
		}
		r.weights = append(r.weights, float32(weight))
		r.maxWeight, r.maxSpread = max(r.maxWeight, weight), max(r.maxSpread, spread(rescaled), spread(far.g[:s.classes]))
	}
	r.slack = r.own.roundingError(0, len(r.nodes)) + float32Error*r.maxSpread
}

// tryAll tries the flip with every node of the lists, which must be near the target.
func (s *Search) tryAll(e *edgeSearch, r *roster, lists ...[]int32) {
	count := 0
	for _, list := range lists {
		count += len(list)
	}
	if count >= s.rosterFrom && !s.spec.Exhaustive && r.spent >= s.snapshotCost*float64(count) {
		r.take(&s.state, e.add, lists)
	}
	if !r.taken {
		for _, list := range lists {
			for _, v := range s.farEnds.clip(list) {
				s.tryNear(e, v)
			}
			r.spent += boundCost * float64(len(list))
		}
		return
	}

	for _, v := range r.stale.Members() {
		if s.try(e, v) {
			r.spent += scoreCost
		}
		r.spent += boundCost / 4
	}
	filter, attackerG := simd.Filter{Low: float32(e.after), High: float32(e.after)}, e.rescale
	if !e.add {
		filter.Low, filter.High, attackerG = float32(-e.after), float32(-e.attacker.weight), 1-e.rescale
	}
	y, g := s.label, e.attacker.g
	for c := range int32(s.classes) {
		if !s.isRival(c) {
			continue
		}
		filter.Offset, filter.Scaled = r.own.gap(y, c), r.rescaled.gap(y, c)
		gap := attackerG * (g[y] - g[c])
		constant := s.base[y] - s.base[c] - r.slack - e.roundoff - float32Error*math.Abs(gap)
		for i := 0; ; i++ {
			room := s.limit(e.rootD) - constant
			if i = filter.Next(i, len(r.nodes), float32(room-min(0, gap*r.maxWeight))); i == len(r.nodes) {
				break
			}
			if float64(filter.Bound(i))+gap*float64(r.weights[i]) <= room && s.try(e, r.nodes[i]) {
				r.spent += scoreCost
			}
		}
	}
}
