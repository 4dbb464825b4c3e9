package nettack

import (
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// A state is one target's graph after some moves. Nothing in it costs time in proportion to the
// whole graph, and its bits depend only on the target, the attackers and the moves.
type state struct {
	*Problem
	target, label int32
	moves         []Move

	overlay   *graph.Overlay
	neighbors graph.Set // of the target, ascending
	touched   graph.Set // the nodes whose G has changed, ascending
	changes   []change  // for each of touched
	spare     []change  // from earlier targets
	sum       []float64 // S
	degrees   degreeSample

	// ends describes the attackers. Moves keep it current, since describing a hub takes long.
	ends []end
	far  end // scratch
	// shifts says what the last move did to its one or two ends.
	shifts []shift
}

// A change is how a touched node differs from the clean graph.
type change struct {
	g      []float64 // its row of G now
	delta  []float64 // g minus the clean row
	gained []float64 // the clean rows of G of the neighbours it gained, less those it lost
}

// A shift is what one move did to a node.
type shift struct {
	node                 int32
	weightBefore, weight float64
	g                    []float64 // the change in its G
}

func newState(t *Tables) state {
	return state{
		overlay:   graph.NewOverlay(t.Graph),
		neighbors: graph.NewSet(t.Graph.Nodes()),
		touched:   graph.NewSet(t.Graph.Nodes()),
		sum:       t.newRow(),
		shifts:    []shift{{g: t.newRow()}, {g: t.newRow()}},
		far:       end{scratch: t.newRow()},
	}
}

func (t *Tables) newRow() []float64 { return make([]float64, t.G.Stride) }

// reset starts over from the clean graph.
func (s *state) reset(target, label int32) {
	s.target, s.label, s.moves = target, label, s.moves[:0]
	s.overlay.Reset()
	s.neighbors.Clear()
	for _, w := range s.Graph.Neighbors(target) {
		s.neighbors.Append(w)
	}
	s.touched.Clear()
	s.spare, s.changes = append(s.spare, s.changes...), s.changes[:0]
	s.SumTo(s.sum, target)
	s.degrees = s.Tables.degrees
}

// setAttackers must come after reset, and before any move.
func (s *state) setAttackers(attackers []int32) {
	s.ends = slices.Grow(s.ends[:0], len(attackers))[:len(attackers)]
	for i, a := range attackers {
		e := &s.ends[i]
		if e.scratch == nil {
			e.scratch = s.newRow()
		}
		s.describe(e, a)
		copy(e.scratch, e.p)
		e.p = e.scratch
	}
}

// attacker returns the description of a node, or nil if it is no attacker.
func (s *state) attacker(a int32) *end {
	for i := range s.ends {
		if s.ends[i].node == a {
			return &s.ends[i]
		}
	}
	return nil
}

func (s *state) apply(m Move) {
	s.moves = append(s.moves, m)
	if m.IsEdge() {
		s.applyEdge(s.attacker(m.Attacker()), m.Other())
	} else {
		s.applyFeature(s.attacker(m.Attacker()), m.Other())
	}
}

func (s *state) applyEdge(attacker *end, v int32) {
	a := attacker.node
	flip := s.edgeFlip(attacker, !s.overlay.HasEdge(a, v))
	s.sumAfterEdge(s.sum, &flip, v)
	s.degrees = s.degrees.flipped(s.overlay.Degree(a), s.overlay.Degree(v), flip.add)
	s.change(func(ends []change) {
		for i, pair := range [...][2]int32{{a, v}, {v, a}} {
			rescale := rescaling(s.d(pair[0]), flip.step)
			for k := range ends[i].g {
				ends[i].g[k] *= rescale
			}
			addScaled(ends[i].gained, flip.step, s.G.Row(pair[1]))
		}
		s.overlay.Flip(a, v)
		if flip.direct {
			s.neighbors.Toggle(v)
		}
	}, a, v)
}

func (s *state) applyFeature(attacker *end, feature int32) {
	sign := s.featureSign(attacker.node, feature)
	s.sumAfterFeature(s.sum, attacker, feature, sign)
	s.change(func(ends []change) {
		addScaled(ends[0].g, sign/math.Sqrt(attacker.d), s.W.Row(feature))
	}, attacker.node)
}

// change lets edit alter the nodes, and then brings all that depends on them up to date.
func (s *state) change(edit func([]change), nodes ...int32) {
	var changes [2]change
	s.shifts = s.shifts[:len(nodes)]
	for i, x := range nodes {
		changes[i], s.shifts[i].node, s.shifts[i].weightBefore = s.touch(x), x, s.weight(x)
		copy(s.shifts[i].g, changes[i].g)
		s.countInAttackers(x, changes[i].g, -1)
	}
	edit(changes[:])
	for i, x := range nodes {
		c, shift := changes[i], &s.shifts[i]
		shift.weight = s.weight(x)
		for k, clean := range s.G.Row(x) {
			c.delta[k], shift.g[k] = c.g[k]-clean, c.g[k]-shift.g[k]
		}
		s.countInAttackers(x, c.g, 1)
	}
}

// countInAttackers puts x, whose row of G is g, into the attackers' descriptions (sign 1), or takes
// it out (sign −1).
func (s *state) countInAttackers(x int32, g []float64, sign float64) {
	list, weight := s.overlay.Neighbors(x), s.weight(x)
	for i := range s.ends {
		e := &s.ends[i]
		if e.node == x {
			e.d, e.weight, e.g = s.d(x), weight, g
		} else if _, adjacent := slices.BinarySearch(list, e.node); adjacent {
			e.shared += float64(sign * weight)
		} else {
			continue
		}
		addScaled(e.p, sign, g)
	}
}

// featureSign is 1 if flipping the feature adds it, and −1 if that removes it. No flip is made
// twice, so the clean graph decides.
func (s *state) featureSign(a, feature int32) float64 {
	own, _ := s.Graph.Features().Row(a)
	if _, has := slices.BinarySearch(own, feature); has {
		return -1
	}
	return 1
}

// touch returns v's change, which it starts if there is none.
func (s *state) touch(v int32) change {
	i, found := slices.BinarySearch(s.touched.Members(), v)
	if found {
		return s.changes[i]
	}
	var c change
	if last := len(s.spare) - 1; last >= 0 {
		c, s.spare = s.spare[last], s.spare[:last]
		clear(c.gained)
	} else {
		c = change{g: s.newRow(), delta: s.newRow(), gained: s.newRow()}
	}
	copy(c.g, s.G.Row(v))
	s.touched.Toggle(v)
	s.changes = slices.Insert(s.changes, i, c)
	return c
}

// changeOf returns the change of a touched node.
func (s *state) changeOf(v int32) *change {
	i, _ := slices.BinarySearch(s.touched.Members(), v)
	return &s.changes[i]
}

// g returns v's row of G.
func (s *state) g(v int32) []float64 {
	if s.touched.Has(v) {
		return s.changeOf(v).g
	}
	return s.G.Row(v)
}

// d returns v's degree plus one.
func (s *state) d(v int32) float64 { return float64(s.overlay.Degree(v) + 1) }

// inSum reports whether P_v is a term of S.
func (s *state) inSum(v int32) bool { return v == s.target || s.neighbors.Has(v) }

// weight returns the factor of P_v in S.
func (s *state) weight(v int32) float64 {
	if !s.inSum(v) {
		return 0
	}
	return 1 / s.d(v)
}

func addScaled(dst []float64, scale float64, row []float64) {
	for k, x := range row[:len(dst)] {
		dst[k] += float64(scale * x)
	}
}
