package nettack

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// This file finds the best edge to add to an untouched node v outside S, which is nearly every
// candidate. Writing Δ for the label's entry minus a rival's, the lead over that rival becomes
//
//	Δbase + ΔB_v·(β − κ_v·shared_v) + [direct]·(ΔA_v + (Δg + Δdrift_v)/(d_v+1))
//
// where β and g are the attacker's weight and G after the flip. Within a band all but ΔA_v and
// ΔB_v is known or bounded, so the nodes with the lowest of those are the only ones to score.

// A rival is a class that an added edge might lift above the bar.
type rival struct {
	class     int32
	base, gap float64 // Δbase and Δg
}

// A hunt is the search of one band for a node that favours one rival.
type hunt struct {
	*edgeSearch
	band      *band
	rival     int32
	constant  float64 // bounds, for the whole band, all terms without ΔA_v or ΔB_v
	loss      float64 // what the constant allows for drift
	low, high float32 // bound the factor of ΔB_v
}

// addFarEdges reports false if it gave up for want of a survey.
func (s *Search) addFarEdges(e *edgeSearch) bool {
	var index *labelIndex
	allowance := math.Inf(1)
	if !s.spec.Exhaustive {
		index = s.shortlists.byLabel[s.label]()
		if !s.survey.done {
			allowance = surveyCost * float64(s.surroundings.twoHopPaths)
		}
	}
	s.listRivals(e, index)
	for i := range s.bands {
		band := &s.bands[i]
		discount := s.maxDiscount(band.maxKappa, band.maxKappaDegree)
		if s.survey.done {
			discount = min(discount, s.survey.maxDiscount[i])
		}
		h := hunt{edgeSearch: e, band: band, high: float32(e.after), low: float32(e.after - discount)}
		slack := e.roundoff + band.bError*float64(max(h.high, -h.low))
		for _, r := range s.rivals {
			h.rival, h.constant = r.class, r.base-slack
			if e.direct {
				if h.loss = s.maxLoss(r.class, band.maxWeight); s.survey.done {
					h.loss = min(h.loss, s.survey.bandLoss(i, r.class))
				}
				h.constant += min(r.gap*band.minWeight, r.gap*band.maxWeight) - h.loss - band.aError
			}
			var c *cell
			if index != nil {
				if c = index.cell(i, r.class); h.bound(c.extremes) > s.room(&h) {
					continue
				}
			}
			if band.minDegree == band.maxDegree && !s.admitsDegree(&e.edgeFlip, band.minDegree) {
				break
			}
			if c != nil && band.to-band.from >= s.scanBelow && s.outrun&(1<<i) == 0 {
				if s.walk(&h, c, allowance) {
					continue
				}
				if s.survey.done {
					s.outrun |= 1 << i
				}
			}
			if !s.scan(&h, allowance) {
				return false
			}
		}
	}
	return true
}

// maxDiscount bounds κ_v·shared_v without a survey.
func (s *Search) maxDiscount(maxKappa, maxKappaDegree float64) float64 {
	around := &s.surroundings
	return min(maxKappa*around.totalWeight, maxKappaDegree*around.maxWeight)
}

// maxLoss bounds −Δdrift_v/(d_v+1).
func (s *Search) maxLoss(rival int32, maxWeight float64) float64 {
	return min(maxWeight*s.surroundings.totalLoss[rival], s.surroundings.maxLoss[rival])
}

// listRivals keeps the classes that some band might lift above the bar, with the nearest first.
func (s *Search) listRivals(e *edgeSearch, index *labelIndex) {
	s.rivals = s.rivals[:0]
	// The band of the lowest degrees has the largest κ and weights, and κ·degree is always below a half.
	const maxKappaDegree = 0.5
	g, lowest := e.attacker.g, &s.bands[0]
	h := hunt{edgeSearch: e, high: float32(e.after), low: float32(e.after - s.maxDiscount(lowest.maxKappa, maxKappaDegree))}
	for c := range int32(s.classes) {
		if !s.isRival(c) {
			continue
		}
		r := rival{class: c, base: s.base[s.label] - s.base[c], gap: e.rescale * (g[s.label] - g[c])}
		if index != nil {
			h.constant = r.base - e.roundoff - s.maxError
			if e.direct {
				h.constant += min(0, r.gap*lowest.maxWeight) - s.maxLoss(c, lowest.maxWeight)
			}
			if h.bound(index.overall[c]) > s.room(&h) {
				continue
			}
		}
		s.rivals = append(s.rivals, r)
		if last := len(s.rivals) - 1; r.base < s.rivals[0].base {
			s.rivals[0], s.rivals[last] = r, s.rivals[0]
		}
	}
}

// room is the most that a node's own terms may come to, if it is to be worth scoring.
func (s *Search) room(h *hunt) float32 { return float32(s.limit(h.rootD) - h.constant) }

// bound returns the least that the own terms of a node within the extremes can come to.
func (h *hunt) bound(x extremes) float32 {
	bound := min(h.high*x.minB, h.low*x.minB, h.low*x.maxB)
	if h.direct {
		bound += x.minA
	}
	return bound
}

// tryFar scores a node of the band, unless its own gaps, and what a survey knows of it, rule it out.
func (s *Search) tryFar(h *hunt, e entry) {
	gaps := extremes{e.a, e.b, e.b}
	if h.bound(gaps) > s.room(h) || s.touched.Has(e.node) || s.hasMoved(e.node) {
		return
	}
	if s.survey.done {
		note, own := s.survey.of(e.node), *h
		own.low = max(h.low, float32(h.after-h.band.maxKappa*float64(note.shared)))
		if h.direct {
			own.constant += h.loss - s.survey.loss(note, h.rival)
		}
		if own.bound(gaps) > s.room(&own) {
			return
		}
	}
	if s.try(h.edgeSearch, e.node) {
		s.spent += scoreCost
	}
}

// walk descends the band's shortlists side by side. Nodes that none has reached lie within the
// extremes that the lists have come to, so it can stop once those rule out a winner (Fagin's
// threshold algorithm). It reports false if a list, or the allowance, runs out before that.
func (s *Search) walk(h *hunt, c *cell, allowance float64) bool {
	var lists [rankings][]entry
	var reached [rankings]int
	rest := c.extremes
	advance := func(by ranking) (entry, bool) {
		if reached[by] == len(lists[by]) {
			if lists[by] = s.shortlists.list(c, by, reached[by], h.band, s.label, h.rival); lists[by] == nil {
				return entry{}, false
			}
		}
		e := lists[by][reached[by]]
		reached[by]++
		s.tryFar(h, e)
		return e, s.spent <= allowance
	}
	for h.bound(rest) <= s.room(h) {
		var e entry
		var ok bool
		if h.direct {
			if e, ok = advance(lowestA); !ok {
				return false
			}
			rest.minA = e.a
		}
		if h.low*rest.maxB < min(h.high*rest.minB, h.low*rest.minB) {
			e, ok = advance(highestB)
			rest.maxB = e.b
		} else {
			e, ok = advance(lowestB)
			rest.minB = e.b
		}
		if !ok {
			return false
		}
	}
	return true
}

// scan bounds each of the band's nodes in the shard, with SIMD, and scores those that might win.
// It reports false if the allowance runs out first.
func (s *Search) scan(h *hunt, allowance float64) bool {
	from, to := s.farEnds.within(s.order[h.band.from:h.band.to])
	from, to = h.band.from+from, h.band.from+to
	if to-from >= s.scanBelow {
		s.spent += scanCost * float64(to-from)
	}
	filter := simd.Filter{Scaled: s.b.gap(s.label, h.rival), Low: h.low, High: h.high}
	if h.direct {
		filter.Offset = s.a.gap(s.label, h.rival)
	}
	for s.spent <= allowance {
		if from = filter.Next(from, to, s.room(h)); from == to {
			return true
		}
		e := entry{node: s.order[from], b: filter.Scaled.At(from)}
		if h.direct {
			e.a = filter.Offset.At(from)
		}
		s.tryFar(h, e)
		from++
	}
	return false
}
