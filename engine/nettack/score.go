package nettack

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// This file is the one routine that ranks flips. Everything else only rules them out.

// An end is a node at one end of a flip, as it stands before the flip.
type end struct {
	node   int32
	d      float64
	weight float64 // of its P in S: 1/d for the target and its neighbours, else 0
	shared float64 // the sum of the weights of its neighbours
	g, p   []float64

	scratch []float64 // holds p if that differs from the clean row
}

// describe makes e node v.
func (s *state) describe(e *end, v int32) {
	s.describeWeights(e, v)
	s.describeP(e)
}

// describeWeights is describe without p, which most far ends do not need.
func (s *state) describeWeights(e *end, v int32) {
	list := s.overlay.Neighbors(v)
	e.node, e.d, e.weight, e.shared = v, float64(len(list)+1), 0, 0
	if s.inSum(v) {
		e.weight = 1 / e.d
	}
	if s.neighbors.Has(v) {
		e.shared = 1 / s.d(s.target)
	}
	for w := range s.neighbors.Among(list) {
		e.shared += 1 / s.d(w)
	}
	e.g, e.p = s.g(v), s.P.Row(v)
}

// describeP brings e.p up to date with the moves.
func (s *state) describeP(e *end) {
	add := func(row []float64) {
		for k, x := range row {
			e.scratch[k] = e.p[k] + x
		}
		e.p = e.scratch
	}
	if s.touched.Has(e.node) {
		c := s.changeOf(e.node)
		add(c.gained)
		add(c.delta)
	}
	for x := range s.touched.Among(s.overlay.Neighbors(e.node)) {
		add(s.changeOf(x).delta)
	}
}

// An edgeFlip adds or removes an edge of one attacker, to a far end that is yet to be named.
type edgeFlip struct {
	attacker *end
	add      bool
	direct   bool    // the attacker is the target
	step     float64 // +1 or −1, the change in both degrees
	after    float64 // the attacker's weight after the flip
	rescale  float64 // of the attacker's G
	targetD  float64 // d_u after the flip
}

func (s *state) edgeFlip(attacker *end, add bool) edgeFlip {
	f := edgeFlip{attacker: attacker, add: add, direct: attacker.node == s.target, step: stepOf(add), targetD: s.d(s.target)}
	if attacker.weight > 0 {
		f.after = 1 / (attacker.d + f.step)
	}
	if f.direct {
		f.targetD += f.step
	}
	f.rescale = rescaling(attacker.d, f.step)
	return f
}

func stepOf(add bool) float64 {
	if add {
		return 1
	}
	return -1
}

// rescaling is the factor by which a node's G changes when its d changes by step.
func rescaling(d, step float64) float64 { return math.Sqrt(d / (d + step)) }

// terms are the multiples of four rows that an edge flip adds to S.
type terms struct{ attackerP, attackerG, farP, farG float64 }

// terms reads only the numbers of far, not its rows.
func (f *edgeFlip) terms(far *end) terms {
	a := f.attacker
	var farAfter float64
	if f.direct && f.add || !f.direct && far.weight > 0 {
		farAfter = 1 / (far.d + f.step)
	}
	return terms{
		attackerP: f.after - a.weight,
		attackerG: f.gTerm(a.shared+f.after, f.rescale, far.weight, farAfter),
		farP:      farAfter - far.weight,
		farG:      f.gTerm(far.shared+farAfter, rescaling(far.d, f.step), a.weight, f.after),
	}
}

// gTerm is the multiple of one end's G. That row is rescaled within the P of the end and of its
// neighbours, whose weights total reach, and it enters or leaves the P of the other end.
func (f *edgeFlip) gTerm(reach, rescale, otherBefore, otherAfter float64) float64 {
	if f.add {
		return float64(reach*(rescale-1)) + float64(otherAfter*rescale)
	}
	return float64((reach-otherBefore)*(rescale-1)) - otherAfter
}

// sumAfterEdge sets dst, which may be s.sum, to S after the flip with far end v.
func (s *state) sumAfterEdge(dst []float64, f *edgeFlip, v int32) {
	a, far := f.attacker, &s.far
	s.describeWeights(far, v)
	t := f.terms(far)
	if t.farP != 0 {
		s.describeP(far)
	}
	n := len(dst)
	sum, ap, ag, vp, vg := s.sum[:n], a.p[:n], a.g[:n], far.p[:n], far.g[:n]
	for k := range dst {
		dst[k] = sum[k] + float64(t.attackerP*ap[k]) + float64(t.attackerG*ag[k]) + float64(t.farP*vp[k]) + float64(t.farG*vg[k])
	}
}

// featureReach is the multiple of a feature's weights that S gains when the node gains the feature.
func (e *end) featureReach() float64 { return (e.shared + e.weight) / math.Sqrt(e.d) }

// sumAfterFeature sets dst, which may be s.sum, to S after the attacker gains (sign 1) or loses
// (sign −1) the feature.
func (s *state) sumAfterFeature(dst []float64, attacker *end, feature int32, sign float64) {
	copy(dst, s.sum)
	addScaled(dst, sign*attacker.featureReach(), s.W.Row(feature))
}

// lead is the margin in units of S.
func (s *state) lead(sum []float64) float64 {
	if s.goal != anyClass {
		return sum[s.label] - sum[s.goal]
	}
	return surrogate.Lead(sum[:s.classes], s.label)
}

// margin returns the target's margin, given S and d_u.
func (s *state) margin(sum []float64, d float64) float64 { return snap(s.lead(sum) / math.Sqrt(d)) }

// broken reports whether the attack has reached its goal, given S and d_u.
func (s *state) broken(sum []float64, d float64) bool {
	if s.goal != anyClass {
		return snap(surrogate.Lead(sum[:s.classes], s.goal)/math.Sqrt(d)) > 0
	}
	return s.margin(sum, d) < 0
}

// marginGrid is the spacing to which margins are rounded. Twin nodes then tie, though their sums
// ran in different orders, and the tie goes to the lower index.
const marginGrid = 1e-10

func snap(margin float64) float64 {
	return math.RoundToEven(margin*(1/marginGrid))/(1/marginGrid) + 0 // adding zero turns −0 into 0
}
