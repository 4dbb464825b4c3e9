package model

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nn"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// A Recipe says how to train, by Adam on all training nodes at once.
type Recipe struct {
	Epochs      int
	Rate        float32
	WeightDecay float32
	// Dropout is the share of the hidden values that each epoch leaves out.
	Dropout float32
	// Seed fixes the first weights and the dropout.
	Seed uint64
}

// Usual is the recipe of Kipf and Welling, without their dropout of the features.
var Usual = Recipe{Epochs: 200, Rate: 0.01, WeightDecay: 5e-4, Dropout: 0.5}

// Validate reports a number that is out of range, as a [spec.ErrInvalid].
func (r Recipe) Validate() error {
	const maxEpochs = 1_000_000
	switch {
	case r.Epochs < 1 || r.Epochs > maxEpochs:
		return spec.Invalidf("%d epochs is outside 1 to %d", r.Epochs, maxEpochs)
	case !(r.Rate > 0 && r.WeightDecay >= 0 && finite([]float32{r.Rate, r.WeightDecay})):
		return spec.Invalidf("the learning rate is %v and the weight decay %v; the first must be above 0, and the second at least 0", r.Rate, r.WeightDecay)
	case !(r.Dropout >= 0 && r.Dropout < 1):
		return spec.Invalidf("a dropout of %v is not from 0 and below 1", r.Dropout)
	default:
		return nil
	}
}

// Train returns a model with m's layers, which must fit the graph, and new weights: those of the
// epoch with the lowest loss on the validation nodes or, without any, of the last. The labels of
// test nodes are never read. Errors match [spec.ErrInvalid], or are those of ctx.
func (m *Model) Train(ctx context.Context, o *graph.Overlay, split graph.Split, r Recipe) (*Model, error) {
	g := o.Base()
	if err := r.Validate(); err != nil {
		return nil, err
	}
	train, validation, err := surrogate.TrainingNodes(g, split)
	if err != nil {
		return nil, err
	}
	const trainingStream = 0x747261696e
	random := rand.New(rand.NewPCG(r.Seed, trainingStream))
	best := m.withWeights(func(w nn.Matrix) nn.Matrix { return glorot(w, random) })
	best.Origin = originOf(g, split)
	n, kept := best.withWeights(nn.Matrix.Clone).network(nn.Variable), best.network(nn.Constant)

	outputs := slices.Concat(train, validation)
	labels := make([]int32, len(outputs))
	for i, v := range outputs {
		labels[i] = g.Label(v)
	}
	var (
		t nn.Tape
		f field
	)
	f.grow(m, o, outputs)
	begin, adam, one := n.firstLayer(&f, m.loadInputs(o, f.nodes)), nn.NewAdam(r.Rate, r.WeightDecay, n.variables), nn.Vector([]float32{1})
	dropout := func(x *nn.Var) *nn.Var { return t.Dropout(x, r.Dropout, random.Uint32()) }
	loss := func(hidden *nn.Var, from, to int, dropout func(*nn.Var) *nn.Var) *nn.Var {
		if n.layers[0].left == 0 { // no later hop narrows it
			hidden = t.Rows(hidden, from, to)
		}
		return t.CrossEntropy(n.finish(&t, f.narrowed(from, to), hidden, dropout), labels[from:to])
	}

	for epoch, lowest := 0, float32(math.Inf(1)); ctx.Err() == nil; epoch++ {
		t.Reset()
		// No dropout comes before this, so it serves both to judge the last step and to make the next.
		hidden := begin(&t)
		keep := epoch == r.Epochs && len(validation) == 0
		if epoch > 0 && len(validation) > 0 {
			if now := loss(hidden, len(train), len(outputs), nil).Row(0)[0]; now < lowest {
				keep, lowest = true, now
			}
		}
		for i := 0; keep && i < len(n.variables); i++ {
			kept.variables[i].CopyFrom(n.variables[i].Matrix)
		}
		if epoch == r.Epochs {
			return best, n.checkTrained()
		}
		t.Backward(loss(hidden, 0, len(train), dropout), one)
		adam.Step()
	}
	return nil, ctx.Err()
}

// firstLayer returns [network.begin] for inputs that every epoch shares. Dense ones are gathered once
// and for all; sparse ones would fill in.
func (n *network) firstLayer(f *field, in inputs) func(*nn.Tape) *nn.Var {
	l := &n.layers[0]
	if !in.dense() || l.Kind == GAT {
		return func(t *nn.Tape) *nn.Var { return n.begin(t, f, n.project(t, in)) }
	}
	gathered := l.gather(new(nn.Tape), f, in.values, nil)
	return func(t *nn.Tape) *nn.Var { return n.activate(t, l.multiply(t, f, gathered, in.values), 0) }
}

func (n *network) checkTrained() error {
	if slices.ContainsFunc(n.variables, func(v *nn.Var) bool { return !finite(v.Values()) }) {
		return spec.Invalidf("training overflowed; scale the features down, or lower the learning rate")
	}
	return nil
}

// withWeights returns m with each weight matrix replaced, and biases of zero.
func (m *Model) withWeights(replace func(nn.Matrix) nn.Matrix) *Model {
	out := *m
	out.Layers = slices.Clone(m.Layers)
	for i := range out.Layers {
		l := &out.Layers[i]
		l.Weight, l.Root, l.Attention = replace(l.Weight), replace(l.Root), slices.Clone(l.Attention)
		for head, a := range l.Attention {
			l.Attention[head] = replace(a)
		}
		l.Bias = nn.NewMatrix(l.Bias.Rows, l.Bias.Columns)
	}
	return &out
}

// glorot returns random weights in the shape of w (Glorot and Bengio, 2010).
func glorot(w nn.Matrix, random *rand.Rand) nn.Matrix {
	w = nn.NewMatrix(w.Rows, w.Columns)
	limit := float32(math.Sqrt(6 / float64(w.Rows+w.Columns)))
	for i := range w.Rows {
		for k := range w.Columns {
			w.Row(i)[k] = 2 * limit * (random.Float32() - 0.5)
		}
	}
	return w
}
