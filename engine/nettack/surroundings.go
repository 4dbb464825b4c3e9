package nettack

import "github.com/graphsiege/graphsiege/engine/graph"

// surroundings bound the two ways in which a far end's score departs from the clean tables: it
// may share neighbours with the target, and its P may have drifted as earlier moves changed its
// neighbours. Visiting the nodes concerned would mean visiting all that lies behind each hub.
type surroundings struct {
	// The sum and the largest of the weights of the target's neighbours that have other neighbours.
	totalWeight, maxWeight float64
	twoHopPaths            int

	// By rival class: the sum and the largest of what the touched nodes, the target apart, can
	// each take from the gap in a neighbour's P.
	totalLoss, maxLoss []float64
	// The same for any pair of classes, and the target included.
	totalSpread, maxSpread float64

	// A survey replaces the first bound by each node's true sum of shared weights.
	surveyed bool
	twoHop   graph.Set
	shared   []float32 // for the members of twoHop; made by the first survey
}

func newSurroundings(t *Tables) surroundings {
	return surroundings{totalLoss: t.newRow(), maxLoss: t.newRow(), twoHop: graph.NewSet(t.Graph.Nodes())}
}

// measure takes the bounds for a new step.
func (r *surroundings) measure(s *state) {
	r.totalWeight, r.maxWeight, r.twoHopPaths, r.surveyed = 0, 0, 0, false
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
	r.totalSpread, r.maxSpread = 0, 0
	for i, x := range s.touched.Members() {
		delta := s.changes[i].delta[:s.classes]
		width := spread(delta)
		r.totalSpread += width
		r.maxSpread = max(r.maxSpread, width)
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

// maxShared bounds the weight that a node of the degree shares with the target's neighbours.
func (r *surroundings) maxShared(degree float64) float64 {
	return min(r.totalWeight, degree*r.maxWeight)
}

// survey visits every node of the shard that lies two hops from the target.
func (r *surroundings) survey(s *state, shard span) {
	if r.surveyed {
		return
	}
	if r.shared == nil {
		r.shared = make([]float32, s.Graph.Nodes())
	}
	r.surveyed = true
	r.twoHop.Clear()
	for _, w := range s.neighbors.Members() {
		weight := float32(1 / s.d(w))
		for _, v := range shard.clip(s.overlay.Neighbors(w)) {
			if r.twoHop.Append(v) {
				r.shared[v] = 0
			}
			r.shared[v] += weight
		}
	}
}
