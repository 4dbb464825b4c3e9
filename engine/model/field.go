package model

import (
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nn"
)

// A field is the part of a graph on which some nodes' logits depend. Its nodes are in the order of
// their distance from those outputs, so each hop of a forward pass keeps a prefix of the rows.
type field struct {
	nodes    []int32
	within   []int   // for each distance, the number of nodes that are no further
	from, to int     // the outputs that are wanted
	place    []int32 // for each node of the graph, its position from 1, or zero
	// pattern has a row for each node but the furthest, with the node itself and then its neighbours.
	pattern                nn.Pattern
	roots, gcnAll, meanAll []float32 // the memory of the weights
	gcnWeights, means      *nn.Var
}

// grow makes f the field of m for the outputs, which must be distinct.
func (f *field) grow(m *Model, o *graph.Overlay, outputs []int32) {
	for _, v := range f.nodes {
		f.place[v] = 0
	}
	if nodes := o.Base().Nodes(); len(f.place) < nodes {
		f.place = make([]int32, nodes)
	}
	f.nodes = append(f.nodes[:0], outputs...)
	for i, v := range outputs {
		f.place[v] = int32(i) + 1
	}
	f.within, f.from, f.to = append(f.within[:0], len(outputs)), 0, len(outputs)
	starts, indices := f.pattern.Starts[:0], f.pattern.Indices[:0]
	starts = append(starts, 0)
	for range m.hops() {
		for _, v := range f.nodes[len(starts)-1:] {
			indices = append(indices, f.place[v]-1)
			for _, w := range o.Neighbors(v) {
				if f.place[w] == 0 {
					f.nodes = append(f.nodes, w)
					f.place[w] = int32(len(f.nodes))
				}
				indices = append(indices, f.place[w]-1)
			}
			starts = append(starts, int64(len(indices)))
		}
		f.within = append(f.within, len(f.nodes))
	}
	f.pattern = nn.Pattern{Starts: starts, Indices: indices}
	if m.has(GCN) || m.has(SGC) {
		f.weighByDegrees(o)
	}
	if m.has(SAGE) {
		f.weighEqually()
	}
}

// weightsIn returns room for a weight for each entry, and for the padding of a matrix.
func (f *field) weightsIn(memory []float32) []float32 {
	return slices.Grow(memory[:0], len(f.pattern.Indices)+nn.Lanes)[:len(f.pattern.Indices)]
}

func (f *field) weighByDegrees(o *graph.Overlay) {
	f.roots = f.roots[:0]
	for _, v := range f.nodes {
		f.roots = append(f.roots, float32(1/math.Sqrt(float64(o.Degree(v)+1))))
	}
	p := f.pattern
	f.gcnAll = f.weightsIn(f.gcnAll)
	for r := range p.Rows() {
		for e := p.Starts[r]; e < p.Starts[r+1]; e++ {
			f.gcnAll[e] = f.roots[r] * f.roots[p.Indices[e]]
		}
	}
	f.gcnWeights = nn.Constant(nn.Vector(f.gcnAll))
}

func (f *field) weighEqually() {
	p := f.pattern
	f.meanAll = f.weightsIn(f.meanAll)
	for r := range p.Rows() {
		f.meanAll[p.Starts[r]] = 0
		neighbors := f.meanAll[p.Starts[r]+1 : p.Starts[r+1]]
		for e := range neighbors {
			neighbors[e] = 1 / float32(len(neighbors))
		}
	}
	f.means = nn.Constant(nn.Vector(f.meanAll))
}

// rows returns the range of the nodes that are needed when so many hops are left.
func (f *field) rows(left int) (from, to int) {
	if left == 0 {
		return f.from, f.to
	}
	return 0, f.within[left]
}

// narrowed returns a view of f for a range of its outputs.
func (f *field) narrowed(from, to int) *field {
	view := *f
	view.from, view.to = from, to
	return &view
}

// hop returns the pattern of the hop after which so many are left.
func (f *field) hop(left int) nn.Pattern {
	p := f.pattern.Slice(f.rows(left))
	p.Columns = f.within[left+1]
	return p
}

func (f *field) normalized(t *nn.Tape, x, plus *nn.Var, left int) *nn.Var {
	return t.Propagate(f.hop(left), f.gcnWeights, x, plus)
}

func (f *field) mean(t *nn.Tape, x, plus *nn.Var, left int) *nn.Var {
	return t.Propagate(f.hop(left), f.means, x, plus)
}

func (f *field) attended(t *nn.Tape, x, scores *nn.Var, left int) *nn.Var {
	return t.Propagate(f.hop(left), t.Attend(f.hop(left), scores), x, nil)
}

func (f *field) own(t *nn.Tape, x *nn.Var, left int) *nn.Var {
	from, to := f.rows(left)
	return t.Rows(x, from, to)
}
