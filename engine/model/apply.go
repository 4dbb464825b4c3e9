package model

import (
	"slices"
	"sync"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/nn"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// Applied is a model on one graph. It is safe for concurrent use.
type Applied struct {
	Graph *graph.Graph
	*network
	projected  projection // of every node
	logits     func() nn.Matrix
	wholeGraph func() *wholeGraph
}

// Apply puts the model on g. Its errors match [spec.ErrInvalid].
func (m *Model) Apply(g *graph.Graph) (*Applied, error) {
	m, err := m.Fit(g)
	if err != nil {
		return nil, err
	}
	a := &Applied{Graph: g, network: m.network(nn.Constant)}
	for i, w := range a.projecting() {
		if w != nil {
			a.projected[i] = nn.Constant(nn.NewMatrix(g.Nodes(), w.Columns))
		}
	}
	const nodesPerTask = 1024 // whose features are copied at a time
	clean, all := graph.NewOverlay(g), g.EveryNode()
	parallel.For(g.Nodes(), nodesPerTask, func(from, to int) {
		for i, part := range a.project(new(nn.Tape), m.loadInputs(clean, all[from:to])) {
			if part != nil {
				a.projected[i].Slice(from, to).CopyFrom(part.Matrix)
			}
		}
	})
	a.logits = sync.OnceValue(func() nn.Matrix {
		var f field
		f.grow(m, clean, g.EveryNode())
		return a.network.logits(new(nn.Tape), &f, a.projected).Matrix
	})
	a.wholeGraph = sync.OnceValue(func() *wholeGraph { return newWholeGraph(g) })
	return a, nil
}

// Logits returns a row for each node of the clean graph. Callers do not write to it.
func (a *Applied) Logits() nn.Matrix { return a.logits() }

// Check reports, as a [spec.ErrInvalid], a node whose logits overflow.
func (a *Applied) Check() error {
	for v := range a.Graph.Nodes() {
		if !finite(a.Logits().Row(v)) {
			return spec.Invalidf("the model's logits for node %s overflow; scale the features or the weights down", a.Graph.ID(int32(v)))
		}
	}
	return nil
}

func finite(values []float32) bool {
	return !slices.ContainsFunc(values, func(x float32) bool { return x-x != 0 })
}

// LogitsOf returns one node's row of [Applied.Logits], in dst's memory.
func (a *Applied) LogitsOf(dst []float64, v int32) []float64 {
	return widen(dst, a.Logits().Row(int(v)))
}

// ClassOf returns v's class or, if it has none, the model's prediction.
func (a *Applied) ClassOf(v int32) int32 {
	if label := a.Graph.Label(v); label != graph.NoLabel {
		return label
	}
	return surrogate.Predict(a.LogitsOf(nil, v))
}

func widen(dst []float64, row []float32) []float64 {
	dst = dst[:0]
	for _, x := range row {
		dst = append(dst, float64(x))
	}
	return dst
}

// Accuracy scores the model on those of the nodes that have a label. It reuses their slice.
func (a *Applied) Accuracy(nodes []int32) spec.Accuracy {
	nodes = surrogate.Labelled(a.Graph, nodes)
	margins := make([]float64, len(nodes))
	var row []float64
	for i, v := range nodes {
		row = a.LogitsOf(row, v)
		margins[i] = surrogate.Lead(row, a.Graph.Label(v))
	}
	return surrogate.Accuracy(a.Graph, nodes, margins)
}

// Info describes the model, with its accuracy on the graph's test nodes or, without a split, on all.
func (a *Applied) Info() spec.ModelInfo {
	if g := a.Graph; g.HasSplit() {
		return spec.ModelInfo{Layers: a.String(), Accuracy: a.Accuracy(g.Split(0).Nodes(graph.Test))}
	}
	return spec.ModelInfo{Layers: a.String(), Accuracy: a.Accuracy(a.Graph.EveryNode()), AllNodes: true}
}

// Bytes estimates the memory that the model needs on a graph, applied or in a [Probe].
func (m *Model) Bytes(info spec.GraphInfo) int64 {
	const perValue, valuesPerHop, perArc, copiesOfWeights, padding = 4, 12, 16, 5, nn.Lanes - 1
	var width, weights, arcs int
	for _, l := range m.Layers {
		width += (l.Weight.Columns + padding*(1+len(l.Attention))) * max(l.hops(), 1)
		weights += l.Weight.Rows * (l.Weight.Columns + l.Root.Columns + 2*padding)
		arcs += 1 + len(l.Attention)
	}
	return int64(perValue*(valuesPerHop*width*info.Nodes+copiesOfWeights*weights) + perArc*arcs*(info.Nodes+2*info.Edges))
}

// TrainingBytes adds the copies that training makes of g's features.
func (m *Model) TrainingBytes(g *graph.Graph) int64 {
	copies := int64(3) // of sparse ones, with their weights and room to grow
	if g.Features().Dense() {
		copies = int64(1 + m.Layers[0].hops())
	}
	return m.Bytes(g.Info()) + copies*g.Bytes()
}

// An Evaluator computes one node's logits from its neighbourhood alone. The zero Evaluator is ready
// to use, and it is not safe for concurrent use.
type Evaluator struct {
	tape   nn.Tape
	field  field
	logits []float64
}

// Logits returns v's logits on an overlay of a's graph. They are valid until the next call.
func (e *Evaluator) Logits(a *Applied, o *graph.Overlay, v int32) []float64 {
	e.tape.Reset()
	e.field.grow(a.Model, o, []int32{v})
	rows := a.projectionOf(&e.tape, o, e.field.nodes, nn.Constant)
	e.logits = widen(e.logits, a.network.logits(&e.tape, &e.field, rows).Row(0))
	return e.logits
}

// projectionOf returns a copy of the nodes' rows, with those whose features are flipped made afresh.
func (a *Applied) projectionOf(t *nn.Tape, o *graph.Overlay, nodes []int32, wrap func(nn.Matrix) *nn.Var) (p projection) {
	for part, clean := range a.projected {
		if clean == nil {
			continue
		}
		rows := t.Pick(clean.Matrix, nodes)
		for i, v := range nodes {
			if o.FlippedFeatures(v) {
				copy(rows.Row(i), a.loadInputs(o, nodes[i:i+1]).times(t, a.projecting()[part]).Row(0))
			}
		}
		p[part] = wrap(rows)
	}
	return p
}
