package model

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nn"
)

// A Blend stands for Keep·M + Fill·J, where M is the adjacency or the feature matrix and J is all
// ones. The adjacency's diagonal is left alone.
type Blend struct{ Keep, Fill float32 }

// AsIs is the blend that changes nothing.
var AsIs = Blend{Keep: 1}

// A wholeGraph holds the patterns that every probe of a graph shares.
type wholeGraph struct {
	nodes    []int32
	closed   nn.Pattern // each node, and then its neighbours
	diagonal nn.Pattern
	total    nn.Pattern // one row with every column
}

func newWholeGraph(g *graph.Graph) *wholeGraph {
	n, nodes := g.Nodes(), g.EveryNode()
	w := &wholeGraph{
		nodes:    nodes,
		closed:   nn.Pattern{Columns: n, Starts: make([]int64, n+1), Indices: make([]int32, 0, n+2*g.Edges())},
		diagonal: nn.Pattern{Columns: n, Starts: make([]int64, n+1), Indices: nodes},
		total:    nn.Pattern{Columns: n, Starts: []int64{0, int64(n)}, Indices: nodes},
	}
	for _, v := range nodes {
		w.closed.Indices = append(append(w.closed.Indices, v), g.Neighbors(v)...)
		w.closed.Starts[v+1], w.diagonal.Starts[v+1] = int64(len(w.closed.Indices)), int64(v)+1
	}
	return w
}

// stars is the pattern of every pair with an attacker in it. Row v has an entry for each attacker
// and then, if v is one, for each node.
type stars struct {
	nn.Pattern
	attackers []int32
}

func (s *stars) aim(nodes, attackers []int32) {
	if slices.Equal(s.attackers, attackers) {
		return
	}
	s.attackers = append(s.attackers[:0], attackers...)
	s.Columns, s.Starts, s.Indices = len(nodes), append(s.Starts[:0], 0), s.Indices[:0]
	for _, v := range nodes {
		if s.Indices = append(s.Indices, attackers...); slices.Contains(attackers, v) {
			s.Indices = append(s.Indices, nodes...)
		}
		s.Starts = append(s.Starts, int64(len(s.Indices)))
	}
}

// pair returns the two entries of attacker number i and node v.
func (s *stars) pair(i int, v int32) (in, out int64) {
	return s.Starts[v] + int64(i), s.Starts[s.attackers[i]] + int64(len(s.attackers)) + int64(v)
}

// weigh sets the weights that turn the clean graph into the overlay.
func (s *stars) weigh(weights []float32, o *graph.Overlay) {
	for i, a := range s.attackers {
		set := func(list []int32, weight float32) {
			for _, v := range list {
				if in, out := s.pair(i, v); o.Flipped(a, v) && !slices.Contains(s.attackers[:i], v) {
					weights[in], weights[out] = weight, weight
				}
			}
		}
		set(o.Neighbors(a), 1)
		set(o.Base().Neighbors(a), -1)
	}
}

// relaxed is the topology of a blended graph, plus stars whose real weights have a gradient. The
// gradient passes through the degrees too. J is never stored: J·x is a sum of rows.
type relaxed struct {
	*wholeGraph
	blend       Blend
	stars       nn.Pattern
	starWeights *nn.Var
	target      int
	// For mean and for normalized, which counts each node as its own neighbour.
	open, withSelf weighting
}

// A weighting holds what the hops of one kind share.
type weighting struct{ closed, scales *nn.Var }

func (r *relaxed) weighting(t *nn.Tape, self float32, scale func(*nn.Var) *nn.Var) weighting {
	n, p := len(r.nodes), r.closed
	weights, degrees := t.Repeat(r.blend.Keep, len(p.Indices)), t.Zeros(1, n)
	all := weights.Row(0)
	for v := range n {
		all[p.Starts[v]] = self - r.blend.Fill
		degrees.Row(0)[v] = self + float32(r.blend.Keep*float32(p.Starts[v+1]-p.Starts[v]-1)) + float32(r.blend.Fill*float32(n-1))
	}
	return weighting{closed: nn.Constant(weights), scales: scale(t.Add(t.Degrees(r.stars, r.starWeights), nn.Constant(degrees)))}
}

// rows cuts a pattern down to the target's row in the last hop.
func (r *relaxed) rows(p nn.Pattern, left int) nn.Pattern {
	if left == 0 {
		return p.Slice(r.target, r.target+1)
	}
	return p
}

// scaledSum returns diag(scales)·M·x + plus, where M is the weighted adjacency.
func (r *relaxed) scaledSum(t *nn.Tape, w weighting, x, plus *nn.Var, left int) *nn.Var {
	var sum *nn.Var
	if r.blend.Fill != 0 {
		sum = t.Propagate(r.total, nn.Constant(t.Repeat(r.blend.Fill, len(r.nodes))), x, nil)
	}
	sum = t.Propagate(r.rows(r.closed, left), w.closed, x, t.Propagate(r.rows(r.stars, left), r.starWeights, x, sum))
	if left > 0 {
		return t.Propagate(r.diagonal, w.scales, sum, plus)
	}
	return t.Product(t.Entry(w.scales, r.target), sum, plus)
}

func (r *relaxed) normalized(t *nn.Tape, x, plus *nn.Var, left int) *nn.Var {
	if r.withSelf == (weighting{}) {
		r.withSelf = r.weighting(t, 1, t.InverseRoot)
	}
	return r.scaledSum(t, r.withSelf, t.Propagate(r.diagonal, r.withSelf.scales, x, nil), plus, left)
}

func (r *relaxed) mean(t *nn.Tape, x, plus *nn.Var, left int) *nn.Var {
	if r.open == (weighting{}) {
		r.open = r.weighting(t, 0, t.Inverse)
	}
	return r.scaledSum(t, r.open, x, plus, left)
}

func (r *relaxed) attended(*nn.Tape, *nn.Var, *nn.Var, int) *nn.Var {
	panic("model: attention has no edge weights")
}

func (r *relaxed) own(t *nn.Tape, x *nn.Var, left int) *nn.Var {
	if left == 0 {
		return t.Rows(x, r.target, r.target+1)
	}
	return x
}
