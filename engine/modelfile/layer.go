package modelfile

import (
	"fmt"
	"slices"

	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile/internal/tensor"
	"github.com/graphsiege/graphsiege/engine/nn"
)

// A storedLayer is the tensors under one name, and what is known of their meaning.
type storedLayer struct {
	name    string
	tensors map[string]tensor.Tensor // by the parts of the form
	form
	// inputsFirst marks a weight of inputs × outputs. PyTorch's habit is the reverse.
	inputsFirst  bool
	averageHeads bool
}

// label names the layer in a message.
func (s *storedLayer) label() string {
	if s.name == "" {
		return "the top module"
	}
	return fmt.Sprintf("%.80q", s.name)
}

func (s *storedLayer) has(part string) bool {
	_, ok := s.tensors[part]
	return ok
}

// weightTensor returns the weight as inputs × outputs.
func (s *storedLayer) weightTensor() tensor.Tensor {
	if s.inputsFirst {
		return s.tensors[s.weight]
	}
	return s.tensors[s.weight].Transposed()
}

func (s *storedLayer) inputs() int  { return s.weightTensor().Shape[0] }
func (s *storedLayer) columns() int { return s.weightTensor().Shape[1] }

// heads returns the number of attention heads, or 1.
func (s *storedLayer) heads() int {
	if shape := s.tensors[s.source].Shape; len(shape) == 3 && shape[1] > 0 {
		return shape[1]
	}
	return 1
}

// outputs returns the widths that the output may have: one, or two for heads without a bias.
func (s *storedLayer) outputs() []int {
	widths := slices.Compact([]int{s.columns(), s.columns() / s.heads()})
	if bias := s.tensors[s.bias].Shape; len(bias) == 1 && slices.Contains(widths, bias[0]) {
		return bias
	}
	return widths
}

// settleHeads finds, for layers in order, which take the mean of their heads.
func settleHeads(layers []storedLayer, assumed *assumptions) {
	for i := range layers {
		s := &layers[i]
		switch widths := s.outputs(); {
		case i+1 < len(layers):
			s.averageHeads = layers[i+1].inputs() != s.columns()
		case len(widths) == 1:
			s.averageHeads = widths[0] != s.columns()
		default:
			s.averageHeads = true
			assumed.add("The last layer has no bias to show how its %d heads are joined, so their mean is assumed.", s.heads())
		}
	}
}

func readLayers(stored []storedLayer) ([]model.Layer, error) {
	layers := make([]model.Layer, len(stored))
	for i := range stored {
		var err error
		if layers[i], err = stored[i].read(); err != nil {
			return nil, err
		}
	}
	return layers, nil
}

func (s *storedLayer) read() (model.Layer, error) {
	inputs, columns, heads := s.inputs(), s.columns(), s.heads()
	if columns > model.MaxWidth {
		return model.Layer{}, s.weightTensor().Errorf("it has %d outputs; the limit is %d", columns, model.MaxWidth)
	}
	outputs := columns
	if s.averageHeads {
		outputs /= heads
	}
	r := partReader{layer: s}
	l := model.Layer{Kind: s.kind, AverageHeads: s.averageHeads}
	l.Weight, r.err = s.weightTensor().Matrix()
	l.Bias = r.matrix(s.bias, outputs)
	if root := r.matrix(s.root, columns, inputs); !root.Empty() {
		l.Root = root.Transposed()
	}
	if twin := r.matrix(s.twin, columns, inputs); !twin.Empty() && !slices.Equal(twin.Transposed().Values(), l.Weight.Values()) {
		return l, s.tensors[s.twin].Errorf("it differs from %s; a GATConv with two weights is not read", s.weight)
	}
	sources, targets := r.matrix(s.source, 1, heads, columns/heads), r.matrix(s.target, 1, heads, columns/heads)
	for h := range targets.Rows {
		l.Attention = append(l.Attention, nn.MatrixOf(2, targets.Columns, slices.Concat(sources.Row(h), targets.Row(h))).Transposed())
	}
	return l, r.err
}

// A partReader reads a layer's tensors until the first error, which it keeps.
type partReader struct {
	layer *storedLayer
	err   error
}

// matrix returns a part of the given shape. It is empty if the layer has no such part.
func (r *partReader) matrix(part string, shape ...int) (m nn.Matrix) {
	switch t, ok := r.layer.tensors[part]; {
	case !ok || r.err != nil:
	case !slices.Equal(t.Shape, shape):
		r.err = t.Errorf("its shape is %v, but the layer's weight calls for %v", t.Shape, shape)
	default:
		m, r.err = t.Matrix()
	}
	return m
}
