package attack

import (
	"context"
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/internal/portable"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// steepest is FGA (Chen et al., 2018), which Dai et al. (ICML 2018) call GradArgmax. Unlike
// DeepRobust's, it undoes no flip, isolates no node, and stops when no gradient points its way.
type steepest struct{ gradients }

func (m *steepest) choose(_ context.Context, s *Search, q nettack.Query) (nettack.Candidate, error) {
	return m.scores.bestOfNew(s, q, func() error {
		at := s.point(q, q.Moves)
		if s.spec.Perturb != spec.Features {
			at.Edges = model.AsIs
		}
		if s.spec.Perturb != spec.Edges {
			at.Features = model.AsIs
		}
		m.add(s, at, q.Label, direction, spec.AddOrRemove)
		return nil
	})
}

// pathSteps is m in the paper's equation 7.
const pathSteps = 20

// integrated is IG-FGSM or IG-JSMA (Wu et al., IJCAI 2019). The score of an entry that is present is
// its gradient along the path from the matrix of zeros, and of one that is absent, from that of ones.
type integrated struct {
	gradients
	objective objective
}

func (m *integrated) choose(ctx context.Context, s *Search, q nettack.Query) (nettack.Candidate, error) {
	return m.scores.bestOfFirst(s, q, func() error {
		for step := 1; step <= pathSteps && ctx.Err() == nil; step++ {
			keep := float32(step) / pathSteps
			m.addOnPath(s, q, model.Blend{Keep: keep}, spec.RemoveOnly)
			m.addOnPath(s, q, model.Blend{Keep: keep, Fill: 1 - keep}, spec.AddOnly)
		}
		return ctx.Err()
	})
}

// addOnPath blends one matrix at a time, and leaves the other as it is.
func (m *integrated) addOnPath(s *Search, q nettack.Query, blend model.Blend, flips spec.Direction) {
	if s.spec.Only != spec.AddOrRemove && s.spec.Only != flips {
		return
	}
	edges, features := s.point(q, nil), s.point(q, nil)
	edges.Edges, features.Features = blend, blend
	if s.spec.Perturb != spec.Features {
		m.add(s, edges, q.Label, m.objective, flips)
	}
	if s.spec.Perturb != spec.Edges {
		m.add(s, features, q.Label, m.objective, flips)
	}
}

func (s *Search) point(q nettack.Query, moves []nettack.Move) model.Point {
	return model.Point{Model: s.guide, Overlay: s.after(moves), Target: q.Target, Attackers: q.Attackers}
}

// An objective is what an attack raises. All have gradients that point one way: from a class to the
// softmax of the others. An objective gives the length, from the class's probability and the others'.
type objective func(own, others float64) float64

func direction(_, _ float64) float64          { return 1 }
func loss(_, others float64) float64          { return others }
func probability(own, others float64) float64 { return own * others }

// gradients turns a model's gradients into scores.
type gradients struct {
	probe  model.Probe
	scores scores
}

// add adds the slopes at a point to the scores of the flips in one direction, or in both.
func (m *gradients) add(s *Search, at model.Point, label int32, raised objective, flips spec.Direction) {
	class, sign := label, 1.0
	if goal, targeted := s.Goal(); targeted {
		class, sign = goal, -1
	}
	// The length is applied in float64, so that a saturated softmax still has a gradient.
	weights, own, others := awayFrom(m.probe.Forward(at), class)
	m.probe.Backward(weights)
	length := sign * raised(own, others)

	addSlopes := func(row []float64, present []int32, slope func(int32) float64) {
		for other := range int32(len(row)) {
			if len(present) > 0 && present[0] == other {
				if present = present[1:]; flips != spec.AddOnly {
					row[other] -= float64(length * slope(other))
				}
			} else if flips != spec.RemoveOnly {
				row[other] += float64(length * slope(other))
			}
		}
	}
	for i, a := range at.Attackers {
		if at.Edges != (model.Blend{}) {
			addSlopes(m.scores.edges[i], at.Overlay.Neighbors(a), func(v int32) float64 { return m.probe.EdgeSlope(i, v) })
		}
		if present, _ := at.Overlay.Features(a); at.Features != (model.Blend{}) {
			addSlopes(m.scores.features[i], present, func(feature int32) float64 { return m.probe.FeatureSlope(i, feature) })
		}
	}
}

// awayFrom returns the softmax of the logits without the class, which gets −1; and the probability
// of the class, and of all the others.
func awayFrom(logits []float64, class int32) (weights []float64, own, others float64) {
	weights = slices.Clone(logits)
	weights[class] = math.Inf(-1)
	rival, highest := slices.Max(weights), slices.Max(logits)
	sum := portable.Softmax(weights)
	weights[class] = -1
	own, others = portable.Exp(logits[class]-highest), float64(sum*portable.Exp(rival-highest))
	return weights, own / (own + others), others / (own + others)
}
