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
}

// A note is what a survey knows of an untouched node.
type note struct {
	shared float32 // bounds the weight that it shares with the target's neighbours
	lossy  uint32  // has the classBit of each rival towards which its P may have drifted
}

func classBit(class int32) uint32 { return 1 << (class % 32) }

func newSurvey(t *Tables) survey {
	return survey{visited: graph.NewSet(t.Graph.Nodes()), maxDiscount: make([]float64, len(t.bands))}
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
	clear(r.maxDiscount)
	for _, w := range s.neighbors.Members() {
		r.share(s.overlay.Neighbors(w), 1/s.d(w))
	}
	r.raiseDiscounts(s, r.visited.Members())
	for _, x := range s.touched.Members() {
		r.noteDrift(s, x)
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
	r.noteDrift(s, x.node)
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
		if !s.touched.Has(v) && v != s.target {
			band := s.bandOfDegree[s.Graph.Degree(v)]
			r.maxDiscount[band] = max(r.maxDiscount[band], s.bands[band].maxKappa*float64(r.notes[v].shared))
		}
	}
}

func (r *survey) noteDrift(s *state, x int32) {
	if x == s.target || s.attacker(s.target) == nil { // only a direct addition brings a far P into S
		return
	}
	var lossy uint32
	delta := s.changeOf(x).delta
	for c := range int32(s.classes) {
		if delta[c] > delta[s.label] {
			lossy |= classBit(c)
		}
	}
	for _, v := range s.overlay.Neighbors(x) {
		r.visit(v).lossy |= lossy
	}
}

func (r *survey) of(v int32) note {
	if !r.visited.Has(v) {
		return note{}
	}
	return r.notes[v]
}
