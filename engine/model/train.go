package model

import (
	"cmp"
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
	// BeforeEpoch, if not nil, may let other work run. Its error ends the training.
	BeforeEpoch func(context.Context) error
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
	train, validation, err := surrogate.TrainingNodes(o.Base(), split)
	if err := cmp.Or(r.Validate(), err); err != nil {
		return nil, err
	}
	const trainingStream = 0x747261696e
	random := rand.New(rand.NewPCG(r.Seed, trainingStream))
	best := m.withWeights(func(w nn.Matrix) nn.Matrix { return glorot(w, random) })
	best.Origin, best.Assumed = originOf(o.Base(), split), nil
	kept, t := best.network(nn.Constant), newTraining(best.withWeights(nn.Matrix.Clone), o, slices.Concat(train, validation))
	adam, one := nn.NewAdam(r.Rate, r.WeightDecay, t.variables), nn.Vector([]float32{1})
	dropout := func(x *nn.Var) *nn.Var { return t.tape.Dropout(x, r.Dropout, random.Uint32()) }

	// No dropout comes before the first layer's output, so it serves to judge one step and to make the next.
	hidden, lowest := t.restart(), float32(math.Inf(1))
	for range r.Epochs {
		if err := r.pause(ctx); err != nil {
			return nil, err
		}
		t.tape.Backward(t.loss(hidden, 0, len(train), dropout), one)
		adam.Step()
		if hidden = t.restart(); len(validation) > 0 {
			loss := t.loss(hidden, len(train), len(t.labels), nil).Row(0)[0]
			if !(loss < lowest) {
				continue
			}
			lowest = loss
		}
		for i, v := range t.variables {
			kept.variables[i].CopyFrom(v.Matrix)
		}
	}
	kept.absorb(t.scales)
	return best, cmp.Or(t.checkTrained(), kept.checkTrained())
}

func (r Recipe) pause(ctx context.Context) error {
	if r.BeforeEpoch == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return r.BeforeEpoch(ctx)
}

// A training is a network on the field of its labelled nodes.
type training struct {
	*network
	tape   nn.Tape
	field  field
	labels []int32 // of the field's outputs
	in     inputs
	scales []float32 // by which those were multiplied, or nil
	// gathered is dense inputs after the first layer's hops, which no weight changes. Sparse ones would fill in.
	gathered *nn.Var
}

func newTraining(m *Model, o *graph.Overlay, outputs []int32) *training {
	t := &training{network: m.network(nn.Variable)}
	for _, v := range outputs {
		t.labels = append(t.labels, o.Base().Label(v))
	}
	t.field.grow(m, o, outputs)
	if t.in = m.loadInputs(o, t.field.nodes); !m.NormalizeFeatures {
		t.scales = featureScales(o.Base())
	}
	if t.scales != nil {
		t.in.scale(t.scales)
	}
	if l := &t.layers[0]; t.in.dense() && l.Kind != GAT {
		t.gathered = l.gather(new(nn.Tape), &t.field, t.in.values, nil)
	}
	return t
}

// restart clears the tape, and returns what [network.begin] does.
func (t *training) restart() *nn.Var {
	t.tape.Reset()
	if t.gathered == nil {
		return t.begin(&t.tape, &t.field, t.project(&t.tape, t.in))
	}
	return t.activate(&t.tape, t.layers[0].multiply(&t.tape, &t.field, t.gathered, t.in.values), 0)
}

// loss returns the cross-entropy of a range of the outputs.
func (t *training) loss(hidden *nn.Var, from, to int, dropout func(*nn.Var) *nn.Var) *nn.Var {
	if t.layers[0].left == 0 { // no later hop narrows it
		hidden = t.tape.Rows(hidden, from, to)
	}
	return t.tape.CrossEntropy(t.finish(&t.tape, t.field.narrowed(from, to), hidden, dropout), t.labels[from:to])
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
