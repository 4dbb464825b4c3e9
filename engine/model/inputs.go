package model

import (
	"cmp"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nn"
)

// inputs holds the features of some nodes, as the left side of a product.
type inputs struct {
	pattern nn.Pattern // without rows if the features are dense
	values  *nn.Var
}

func (in inputs) dense() bool { return in.pattern.Starts == nil }

func (m *Model) loadInputs(o *graph.Overlay, nodes []int32) inputs {
	g := o.Base()
	if g.Features().Dense() {
		x := nn.NewMatrix(len(nodes), g.Features().Columns)
		for i, v := range nodes {
			_, values := o.Features(v)
			copy(x.Row(i), values)
			m.normalize(x.Row(i))
		}
		return inputs{values: nn.Constant(x)}
	}

	p := nn.Pattern{Columns: g.Inputs(), Starts: make([]int64, 1, len(nodes)+1)}
	var all []float32
	for _, v := range nodes {
		indices, values := o.Features(v)
		if g.Features().Columns == 0 {
			indices = []int32{v}
		}
		from := len(all)
		p.Indices, all = append(p.Indices, indices...), append(all, values...)
		for len(all) < len(p.Indices) {
			all = append(all, 1)
		}
		m.normalize(all[from:])
		p.Starts = append(p.Starts, int64(len(all)))
	}
	return inputs{pattern: p, values: nn.Constant(nn.Vector(all))}
}

func (m *Model) normalize(features []float32) {
	if !m.NormalizeFeatures {
		return
	}
	var sum float32
	for _, x := range features {
		sum += max(x, -x)
	}
	for i := range features {
		features[i] /= cmp.Or(sum, 1)
	}
}

func (in inputs) times(t *nn.Tape, w *nn.Var) *nn.Var {
	switch {
	case w == nil:
		return nil
	case in.dense():
		return t.Product(in.values, w, nil)
	default:
		return t.Propagate(in.pattern, in.values, w, nil)
	}
}

// A projection is some nodes' features times the first layer's Weight, and times its Root or nil. It
// is most of a model's arithmetic, and no edge changes it.
type projection [2]*nn.Var

func (n *network) projecting() [2]*nn.Var { return [2]*nn.Var{n.layers[0].weight, n.layers[0].root} }

func (n *network) project(t *nn.Tape, in inputs) (p projection) {
	for i, w := range n.projecting() {
		p[i] = in.times(t, w)
	}
	return p
}
