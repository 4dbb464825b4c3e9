package nettack

import (
	"math"
	"sync"

	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// featureTables are built by the first search that flips features.
type featureTables struct {
	weights      columns
	weightError  float64
	cooccurrence func() *cooccurrence
}

func (t *Tables) newFeatureTables() *featureTables {
	count := t.Graph.Features().Columns
	var weights columns
	weights.resize(count, t.classes)
	for i := range count {
		weights.setRow(i, t.W.Row(int32(i))[:t.classes])
	}
	return &featureTables{
		weights:      weights,
		weightError:  weights.roundingError(0, count),
		cooccurrence: sync.OnceValue(func() *cooccurrence { return newCooccurrence(t.Graph) }),
	}
}

func (s *Search) flipFeatures(attacker *end) {
	reach := attacker.featureReach()
	if reach <= 0 { // the attacker is more than two hops from the target
		return
	}
	if s.mayRemove() {
		own, _ := s.Graph.Features().Row(attacker.node)
		for _, feature := range s.columns.clip(own) {
			s.tryFeature(attacker, feature, -1)
		}
	}
	if !s.mayAdd() {
		return
	}
	tables, rootD := s.features(), math.Sqrt(s.d(s.target))
	slack := reach*tables.weightError + s.roundoff(s.sum)
	for rival := range int32(s.classes) {
		if !s.isRival(rival) {
			continue
		}
		filter := simd.Filter{Scaled: tables.weights.gap(s.label, rival), Low: float32(reach), High: float32(reach)}
		constant := s.sum[s.label] - s.sum[rival] - slack
		for i, to := int(s.columns.lo), int(s.columns.hi); ; i++ {
			if i = filter.Next(i, to, float32(s.limit(rootD)-constant)); i == to {
				break
			}
			s.tryFeature(attacker, int32(i), 1)
		}
	}
}

func (s *Search) tryFeature(attacker *end, feature int32, sign float64) {
	a := attacker.node
	if !s.admitsFeature(a, feature, sign) {
		return
	}
	s.sumAfterFeature(s.trial, attacker, feature, sign)
	if move, margin := FeatureMove(a, feature), s.margin(s.trial, s.d(s.target)); s.beats(move, margin) {
		s.keep(move, margin)
	}
}
