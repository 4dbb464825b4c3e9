package nettack

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// A survey visits every node two hops from the target or next to a touched node, and so sharpens
// the surroundings node by node. It is made at most once for a target. Later moves only ever
// raise its bounds.
type survey struct {
	done    bool
	visited graph.Set
	notes   []note // for the visited nodes; made by the first survey
	// maxDiscount bounds κ_v·shared_v over the untouched nodes of each band.
	maxDiscount []float64

	// Drift is kept as a loss: how far each rival has gained on the label, in P_v/(d_v+1).
	losses  []float64 // a row for each note that has one, after a row of zeros
	maxLoss []float64 // a row for each band
	// hubLoss bounds what touched hubs add, which shift too many rows to list, each by little.
	hubLoss []float64
}

// A note is what a survey knows of an untouched node.
type note struct {
	shared float32 // bounds the weight that it shares with the target's neighbours
	row    int32   // of losses
}

func newSurvey(t *Tables) survey {
	return survey{
		visited: graph.NewSet(t.Graph.Nodes()),
		losses:  make([]float64, t.classes),
		hubLoss: make([]float64, t.classes),
	}
}

func (r *survey) make(s *state) {
	if r.done {
		return
	}
	if r.notes == nil {
		r.notes = make([]note, s.Graph.Nodes())
	}
	r.done = true
	r.visited.Clear()
	r.losses = r.losses[:s.classes]
	// A cumulative attack may have changed the number of bands.
	r.maxDiscount = append(r.maxDiscount[:0], make([]float64, len(s.bands))...)
	r.maxLoss = append(r.maxLoss[:0], make([]float64, len(s.bands)*s.classes)...)
	clear(r.hubLoss)
	for _, w := range s.neighbors.Members() {
		r.share(s.overlay.Neighbors(w), 1/s.d(w))
	}
	r.raiseDiscounts(s, r.visited.Members())
	for _, x := range s.touched.Members() {
		r.noteDrift(s, x, s.changeOf(x).delta)
	}
}

// follow raises the bounds of a shifted node's neighbours. A neighbour that it has only just got
// needs none, being touched.
func (r *survey) follow(s *state, x *shift) {
	if !r.done {
		return
	}
	if x.node != s.target && x.weight > x.weightBefore {
		r.share(s.overlay.Neighbors(x.node), x.weight-x.weightBefore)
		r.raiseDiscounts(s, s.overlay.Neighbors(x.node))
	}
	r.noteDrift(s, x.node, x.g)
}

func (r *survey) visit(v int32) *note {
	if r.visited.Append(v) {
		r.notes[v] = note{}
	}
	return &r.notes[v]
}

func (r *survey) share(nodes []int32, weight float64) {
	for _, v := range nodes {
		// The next float up keeps the sum a bound, however many terms it has.
		n := r.visit(v)
		n.shared = math.Float32frombits(math.Float32bits(float32(float64(n.shared)+weight)) + 1)
	}
}

func (r *survey) raiseDiscounts(s *state, nodes []int32) {
	for _, v := range nodes {
		if !s.touched.Has(v) && v != s.target && !s.hasMoved(v) {
			band := s.bandOfDegree[s.Graph.Degree(v)]
			r.maxDiscount[band] = max(r.maxDiscount[band], s.bands[band].maxKappa*float64(r.notes[v].shared))
		}
	}
}

// noteDrift records that the G of x has changed by shift.
func (r *survey) noteDrift(s *state, x int32, shift []float64) {
	if x == s.target || s.attacker(s.target) == nil { // only a direct addition brings a far P into S
		return
	}
	if s.Graph.Degree(x) > s.hubDegree {
		delta := s.changeOf(x).delta
		for c := range r.hubLoss {
			r.hubLoss[c] = max(r.hubLoss[c], delta[c]-delta[s.label])
		}
		return
	}
	for _, v := range s.Graph.Neighbors(x) {
		if s.touched.Has(v) || s.inSum(v) || s.hasMoved(v) {
			continue
		}
		n := r.visit(v)
		if n.row == 0 {
			n.row = int32(len(r.losses) / s.classes)
			r.losses = append(r.losses, r.losses[:s.classes]...)
		}
		degree := s.Graph.Degree(v)
		losses, highest := r.losses[int(n.row)*s.classes:], r.maxLoss[int(s.bandOfDegree[degree])*s.classes:]
		for c := range s.classes {
			losses[c] += (shift[c] - shift[s.label]) / float64(degree+2)
			highest[c] = max(highest[c], losses[c])
		}
	}
}

// loss bounds the drift of a noted node towards a rival.
func (r *survey) loss(n note, rival int32) float64 {
	return r.losses[int(n.row)*len(r.hubLoss)+int(rival)] + r.hubLoss[rival]
}

// bandLoss bounds the loss of any node in a band.
func (r *survey) bandLoss(band int, rival int32) float64 {
	return r.maxLoss[band*len(r.hubLoss)+int(rival)] + r.hubLoss[rival]
}

func (r *survey) of(v int32) note {
	if !r.visited.Has(v) {
		return note{}
	}
	return r.notes[v]
}
