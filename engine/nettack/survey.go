package nettack

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// A survey visits every node two hops from the target, to bound the weight that each shares with
// the target's neighbours. It is made at most once for a target, and only if looser bounds have
// cost as much. Later moves only ever raise its bounds.
type survey struct {
	done   bool
	twoHop graph.Set
	shared []float32 // for the members of twoHop; made by the first survey
	// maxDiscount bounds κ_v·shared_v over the untouched nodes of each band.
	maxDiscount []float64
}

func newSurvey(t *Tables) survey {
	return survey{twoHop: graph.NewSet(t.Graph.Nodes()), maxDiscount: make([]float64, len(t.bands))}
}

func (r *survey) make(s *state) {
	if r.done {
		return
	}
	if r.shared == nil {
		r.shared = make([]float32, s.Graph.Nodes())
	}
	r.done = true
	r.twoHop.Clear()
	clear(r.maxDiscount)
	for _, w := range s.neighbors.Members() {
		r.add(s.overlay.Neighbors(w), 1/s.d(w))
	}
	r.raiseDiscounts(s, r.twoHop.Members())
}

func (r *survey) add(nodes []int32, weight float64) {
	for _, v := range nodes {
		if r.twoHop.Append(v) {
			r.shared[v] = 0
		}
		// The next float up keeps the sum a bound, however many terms it has.
		r.shared[v] = math.Float32frombits(math.Float32bits(float32(float64(r.shared[v])+weight)) + 1)
	}
}

func (r *survey) raiseDiscounts(s *state, nodes []int32) {
	for _, v := range nodes {
		if !s.touched.Has(v) && v != s.target {
			band := s.bandOfDegree[s.Graph.Degree(v)]
			r.maxDiscount[band] = max(r.maxDiscount[band], s.bands[band].maxKappa*float64(r.shared[v]))
		}
	}
}

// follow raises the bounds of a shifted node's neighbours by the weight that it has gained. A
// neighbour that it has only just got needs no bound, being touched.
func (r *survey) follow(s *state, x *shift) {
	if r.done && x.node != s.target && x.weight > x.weightBefore {
		r.add(s.overlay.Neighbors(x.node), x.weight-x.weightBefore)
		r.raiseDiscounts(s, s.overlay.Neighbors(x.node))
	}
}

// of bounds an untouched node's shared weight.
func (r *survey) of(v int32) float64 {
	if !r.twoHop.Has(v) {
		return 0
	}
	return float64(r.shared[v])
}
