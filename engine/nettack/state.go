package nettack

import (
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// A state is one target's graph after some moves. Nothing in it costs time in proportion to the
// whole graph, and its bits depend only on the target and the moves.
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

	near, far end // scratch for the two ends of a flip
}

// A change is how a touched node differs from the clean graph.
type change struct {
	g      []float64 // its row of G now
	delta  []float64 // g minus the clean row
	gained []float64 // the clean rows of G of the neighbours it gained, less those it lost
}

func newState(t *Tables) state {
	return state{
		overlay:   graph.NewOverlay(t.Graph),
		neighbors: graph.NewSet(t.Graph.Nodes()),
		touched:   graph.NewSet(t.Graph.Nodes()),
		sum:       t.newRow(),
		near:      end{scratch: t.newRow()},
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

func (s *state) apply(m Move) {
	s.moves = append(s.moves, m)
	s.describe(&s.near, m.attacker())
	if m.isEdge() {
		s.applyEdge(m.attacker(), m.other())
	} else {
		s.applyFeature(m.attacker(), m.other())
	}
}

func (s *state) applyEdge(a, v int32) {
	flip := s.edgeFlip(&s.near, !s.overlay.HasEdge(a, v))
	s.sumAfterEdge(s.sum, &flip, v)
	s.degrees = s.degrees.flipped(s.overlay.Degree(a), s.overlay.Degree(v), flip.add)
	for _, pair := range [...][2]int32{{a, v}, {v, a}} {
		node, other := pair[0], pair[1]
		c, rescale := s.touch(node), rescaling(s.d(node), flip.step)
		for k := range c.g {
			c.g[k] *= rescale
		}
		addScaled(c.gained, flip.step, s.G.Row(other))
		s.updateDelta(node, c)
	}
	s.overlay.Flip(a, v)
	if flip.direct {
		s.neighbors.Toggle(v)
	}
}

func (s *state) applyFeature(a, feature int32) {
	sign := s.featureSign(a, feature)
	s.sumAfterFeature(s.sum, &s.near, feature, sign)
	c := s.touch(a)
	addScaled(c.g, sign/math.Sqrt(s.d(a)), s.W.Row(feature))
	s.updateDelta(a, c)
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

func (s *state) updateDelta(v int32, c change) {
	for k, clean := range s.G.Row(v) {
		c.delta[k] = c.g[k] - clean
	}
}

// changeOf returns the change of a touched node.
func (s *state) changeOf(v int32) *change {
	i, _ := slices.BinarySearch(s.touched.Members(), v)
	return &s.changes[i]
}

// d returns v's degree plus one.
func (s *state) d(v int32) float64 { return float64(s.overlay.Degree(v) + 1) }

// inSum reports whether P_v is a term of S.
func (s *state) inSum(v int32) bool { return v == s.target || s.neighbors.Has(v) }

func addScaled(dst []float64, scale float64, row []float64) {
	for k, x := range row[:len(dst)] {
		dst[k] += float64(scale * x)
	}
}
