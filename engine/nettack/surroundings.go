package nettack

// surroundings bound the two ways in which a far end's score departs from the clean tables: it may
// share neighbours with the target, and its P may have drifted as earlier moves changed its
// neighbours. Knowing both for every node would mean visiting all that lies behind each hub.
// Moves only ever raise the bounds, so following one takes no pass over the neighbourhood.
type surroundings struct {
	// The sum and the largest of the weights of the target's neighbours that have other neighbours.
	totalWeight, maxWeight float64
	twoHopPaths            int

	// By rival class: the sum and the largest of what the touched nodes, the target apart, can
	// each take from the gap in a neighbour's P.
	totalLoss, maxLoss []float64
	// The same for any pair of classes, and the target included.
	totalDrift, maxDrift float64
}

func (r *surroundings) measure(s *state) {
	clear(r.totalLoss)
	clear(r.maxLoss)
	*r = surroundings{totalLoss: r.totalLoss, maxLoss: r.maxLoss}
	for _, w := range s.neighbors.Members() {
		if degree := s.Graph.Degree(w); degree > 1 {
			weight := 1 / float64(degree+1)
			r.totalWeight += weight
			r.maxWeight = max(r.maxWeight, weight)
			r.twoHopPaths += degree
		}
	}
}

func (r *surroundings) follow(s *state, x *shift) {
	if x.node != s.target && x.weight > 0 {
		if degree := s.overlay.Degree(x.node); degree > 1 {
			counted := x.weightBefore
			if degree == 2 || counted == 0 { // it may not have counted until now
				counted, r.twoHopPaths = 0, r.twoHopPaths+degree
			}
			r.totalWeight += max(x.weight-counted, 0)
			r.maxWeight = max(r.maxWeight, x.weight)
		}
	}

	delta := s.changeOf(x.node).delta[:s.classes]
	r.totalDrift += spread(x.g[:s.classes])
	r.maxDrift = max(r.maxDrift, spread(delta))
	if x.node != s.target {
		for c := range delta {
			r.totalLoss[c] += max(x.g[c]-x.g[s.label], 0)
			r.maxLoss[c] = max(r.maxLoss[c], delta[c]-delta[s.label])
		}
	}
}
