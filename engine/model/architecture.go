package model

import (
	"cmp"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nn"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// An Architecture describes a model that is yet to be trained. Zero values mean the usual.
type Architecture struct {
	// Kind defaults to GCN.
	Kind Kind
	// Layers defaults to 2. An SGC has one, with 2 Hops by default.
	Layers, Hops int
	// Hidden is the width between layers: 16, or 8 for each head of a GAT.
	Hidden int
	// Heads defaults to 8, in every layer of a GAT but the last, which has one.
	Heads int
	// Activation defaults to ReLU, and to ELU in a GAT.
	Activation        Activation
	NormalizeFeatures bool
}

// maxWeights bounds a model that is made here.
const maxWeights = 1 << 31

// New returns a model of zeros that fits g. Its errors match [spec.ErrInvalid].
func (a Architecture) New(g *graph.Graph) (*Model, error) {
	kind, layers := cmp.Or(a.Kind, GCN), cmp.Or(a.Layers, 2)
	hidden, heads, activation := cmp.Or(a.Hidden, 16), 1, ReLU
	if kind == GAT {
		hidden, heads, activation = cmp.Or(a.Hidden, 8), cmp.Or(a.Heads, 8), ELU
	}
	switch {
	case kind != GCN && kind != SGC && kind != SAGE && kind != GAT:
		return nil, spec.Invalidf("the architecture %.40q is not one of gcn, sgc, sage, gat", kind)
	case len(g.Classes()) < 2:
		return nil, spec.Invalidf("the graph has %d classes; a classifier needs labels of at least two", len(g.Classes()))
	case layers < 1 || layers > MaxLayers:
		return nil, spec.Invalidf("%d layers is outside 1 to %d", layers, MaxLayers)
	case min(hidden, heads) < 1 || hidden > MaxWidth/heads || hidden*heads*max(g.Inputs(), layers*hidden*heads) > maxWeights:
		return nil, spec.Invalidf("the model is too large: a layer has up to %d outputs, and a model up to %d weights", MaxWidth, maxWeights)
	case kind == SGC && a.Layers > 1, kind != SGC && a.Hops != 0:
		return nil, spec.Invalidf("an SGC has one layer and a number of hops, and the other models have a number of layers")
	case a.Heads != 0 && (kind != GAT || layers == 1):
		return nil, spec.Invalidf("only the hidden layers of a GAT have heads")
	case (kind == SGC || layers == 1) && (a.Hidden != 0 || a.Activation != ""):
		return nil, spec.Invalidf("this model has no hidden layer, so a width or an activation does not apply")
	}

	m := &Model{Activation: cmp.Or(a.Activation, activation), NormalizeFeatures: a.NormalizeFeatures}
	hops := 0
	if kind == SGC {
		layers, hops = 1, cmp.Or(a.Hops, 2)
	}
	for inputs := g.Inputs(); len(m.Layers) < layers; inputs = hidden * heads {
		width, heads := hidden, heads
		if len(m.Layers) == layers-1 {
			width, heads = len(g.Classes()), 1
		}
		l := Layer{Kind: kind, Hops: hops, Weight: nn.NewMatrix(inputs, width*heads), Bias: nn.NewMatrix(1, width*heads)}
		if kind == SAGE {
			l.Root = l.Weight.Clone()
		}
		for kind == GAT && len(l.Attention) < heads {
			l.Attention = append(l.Attention, nn.NewMatrix(width, 2))
		}
		m.Layers = append(m.Layers, l)
	}
	return m, m.Validate()
}

// FromSurrogate returns the model that Nettack's surrogate is: an SGC of two hops without a bias.
func FromSurrogate(s *surrogate.Model) *Model {
	w := nn.NewMatrix(s.Graph.Inputs(), len(s.Graph.Classes()))
	for i := range w.Rows {
		for k := range w.Columns {
			w.Row(i)[k] = float32(s.W.Row(int32(i))[k])
		}
	}
	return &Model{Layers: []Layer{{Kind: SGC, Hops: 2, Weight: w}}, Activation: Identity}
}
