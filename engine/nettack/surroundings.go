package nettack

import "github.com/graphsiege/graphsiege/engine/graph"

// surroundings bound, for one step, the two ways in which a far end's score departs from the
// clean tables: it may share neighbours with the target, and its P may have drifted as earlier
// moves changed its neighbours. Knowing both for every node would mean visiting all that lies
// behind each hub.
type surroundings struct {
	// The sum and the largest of the weights of the target's neighbours that have other neighbours.
	totalWeight, maxWeight float64
	twoHopPaths            int

	// By rival class: the sum and the largest of what the touched nodes, the target apart, can
	// each take from the gap in a neighbour's P.
	totalLoss, maxLoss []float64

	// A touched node of low degree shifts few rows of P, by much: those are listed. The target, and a node of
	// high degree, shift many by little: hubDrift sums the spreads of those shifts.
	drifted  graph.Set
	hubDrift float64
}

// hubDegree is the degree beyond which a touched node's neighbours are not listed.
const hubDegree = 48

func newSurroundings(t *Tables) surroundings {
	return surroundings{totalLoss: t.newRow(), maxLoss: t.newRow(), drifted: graph.NewSet(t.Graph.Nodes())}
}

func (r *surroundings) measure(s *state) {
	r.totalWeight, r.maxWeight, r.twoHopPaths = 0, 0, 0
	for _, w := range s.neighbors.Members() {
		if degree := s.overlay.Degree(w); degree > 1 {
			weight := 1 / float64(degree+1)
			r.totalWeight += weight
			r.maxWeight = max(r.maxWeight, weight)
			r.twoHopPaths += degree
		}
	}

	clear(r.totalLoss)
	clear(r.maxLoss)
	r.drifted.Clear()
	r.hubDrift = 0
	for i, x := range s.touched.Members() {
		delta := s.changes[i].delta[:s.classes]
		if list := s.overlay.Neighbors(x); len(list) > hubDegree || x == s.target {
			r.hubDrift += spread(delta)
		} else {
			for _, v := range list {
				r.drifted.Append(v)
			}
		}
		if x == s.target {
			continue
		}
		for c := range delta {
			if loss := delta[c] - delta[s.label]; loss > 0 {
				r.totalLoss[c] += loss
				r.maxLoss[c] = max(r.maxLoss[c], loss)
			}
		}
	}
}
