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
// A move updates the rows of its ends' neighbours. An attacker that is a hub shifts too many rows
// too often, each by little, so it adds to a slack instead. The ends themselves become stale, and are
// tried one by one. The snapshot is taken afresh once all that has cost as much as it does.
type roster struct {
	add   bool
	taken bool
	spent float64 // since it was last taken

	nodes    []int32
	rows     map[int32]int32 // by node
	exact    simd.Table      // the terms that depend on the far end alone
	own      columns         // the same, for the filter
	rescaled columns         // its G after the flip, which the attacker's weight multiplies
	weights  []float32       // its weight, which multiplies the attacker's G

	maxWeight, maxOwn, maxG float64 // of weights, and of the spreads of the rows
	slack                   float64
	stale                   graph.Set
}

func newRoster(t *Tables, add bool) roster {
	return roster{add: add, rows: map[int32]int32{}, stale: graph.NewSet(t.Graph.Nodes())}
}

// weightless is the roster's flip by an attacker of no weight, which leaves the far end's own terms.
func (r *roster) weightless() edgeFlip {
	return edgeFlip{attacker: new(end), add: r.add, direct: !r.add, step: stepOf(r.add), rescale: 1}
}

func (r *roster) take(s *state, lists [][]int32) {
	r.nodes, r.weights = r.nodes[:0], r.weights[:0]
	clear(r.rows)
	for _, list := range lists {
		for _, v := range list {
			if _, listed := r.rows[v]; !listed && (r.add || s.neighbors.Has(v)) {
				r.rows[v], r.nodes = int32(len(r.nodes)), append(r.nodes, v)
			}
		}
	}
	r.exact = simd.NewTable(len(r.nodes), s.classes)
	r.own.resize(len(r.nodes), s.classes)
	r.rescaled.resize(len(r.nodes), s.classes)
	r.taken, r.spent, r.slack, r.maxWeight, r.maxOwn, r.maxG = true, 0, 0, 0, 0, 0
	r.stale.Clear()

	flip, far, rescaled := r.weightless(), &s.far, make([]float64, s.classes)
	for i, v := range r.nodes {
		s.describe(far, v)
		t, rescale := flip.terms(far), rescaling(far.d, flip.step)
		r.addToRow(s, int32(i), t.farP, far.p, t.farG, far.g)
		for c := range rescaled {
			rescaled[c] = rescale * far.g[c]
		}
		r.rescaled.setRow(i, rescaled)
		weight := far.weight
		if r.add {
			weight += t.farP
		}
		r.weights = append(r.weights, float32(weight))
		r.maxWeight, r.maxG = max(r.maxWeight, weight), max(r.maxG, max(rescale, 1)*spread(far.g[:s.classes]))
	}
}

func (r *roster) addToRow(s *state, i int32, pScale float64, p []float64, gScale float64, g []float64) {
	row := r.exact.Row(i)[:s.classes]
	addScaled(row, pScale, p)
	addScaled(row, gScale, g)
	r.own.setRow(int(i), row)
	r.maxOwn = max(r.maxOwn, spread(row))
}

func (r *roster) follow(s *state, x *shift) {
	if !r.taken {
		return
	}
	if _, listed := r.rows[x.node]; listed || r.add {
		r.stale.Append(x.node)
	}
	list, gain := s.overlay.Neighbors(x.node), x.weight-x.weightBefore
	if len(list) > s.hubDegree && s.attacker(x.node) != nil {
		// No far end's P counts for more than a half, and no rescaling differs from 1 by more.
		r.slack += (spread(x.g[:s.classes]) + math.Abs(gain)*r.maxG) / 2
		return
	}
	flip := r.weightless()
	for _, v := range list {
		if !s.neighbors.Has(v) && !s.touched.Has(v) {
			continue
		}
		if i, listed := r.rows[v]; listed {
			far := end{d: s.d(v), weight: s.weight(v)}
			r.addToRow(s, i, flip.terms(&far).farP, x.g, gain*(rescaling(far.d, flip.step)-1), s.g(v))
		}
	}
}

// tryAll tries the flip with every node of the lists, which must be near the target.
func (s *Search) tryAll(e *edgeSearch, r *roster, lists ...[]int32) {
	count := 0
	for _, list := range lists {
		count += len(list)
	}
	if count >= s.rosterFrom && !s.spec.Exhaustive && r.spent >= s.snapshotCost*float64(count) {
		r.take(&s.state, lists)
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
		r.spent += boundCost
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
		constant := s.base[y] - s.base[c] - r.slack - e.roundoff - float32Error*(r.maxOwn+r.maxG+math.Abs(gap))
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
