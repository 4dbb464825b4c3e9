// Package model holds the graph neural networks that are trained, imported and attacked.
//
// The layers compute what those of PyTorch Geometric do with their default options. A node's logits
// depend only on the nodes within a few hops, and have the same bits whether they are computed alone
// or with the whole graph, on every processor.
package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nn"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Model is a chain of layers with an activation between each two. Nothing changes it once it is
// made, so it is safe for concurrent use.
type Model struct {
	Layers     []Layer
	Activation Activation
	// NormalizeFeatures divides each node's features by the sum of their magnitudes.
	NormalizeFeatures bool
	// Origin is zero for an imported model.
	Origin Origin
	// Assumed has a sentence for each guess that importing the model made.
	Assumed []string
}

// A Layer maps a row for each node to another.
type Layer struct {
	Kind Kind
	// Weight is inputs × outputs. In a GAT layer, the heads' outputs stand side by side.
	Weight nn.Matrix
	// Bias is one row, added last. It may be empty.
	Bias nn.Matrix

	// Hops is how often an SGC layer propagates.
	Hops int
	// Root is a SAGE layer's weight for the node itself, where Weight is for its neighbours' mean.
	// It may be empty.
	Root nn.Matrix
	// Attention has a matrix for each head of a GAT layer, of the head's outputs × 2. The first
	// column scores the neighbour, and the second the node itself.
	Attention []nn.Matrix
	// AverageHeads makes a GAT layer's output the mean of its heads.
	AverageHeads bool
}

// A Kind says how a layer gathers a node's neighbours.
type Kind string

// The values of Kind.
const (
	GCN    Kind = "gcn"    // Â·X·W (Kipf and Welling, 2017)
	SGC    Kind = "sgc"    // Â^hops·X·W (Wu et al., 2019)
	SAGE   Kind = "sage"   // mean of the neighbours·W + X·Root (Hamilton et al., 2017)
	GAT    Kind = "gat"    // attention over a node and its neighbours (Veličković et al., 2018)
	Linear Kind = "linear" // X·W
)

// An Activation is applied to the output of every layer but the last.
type Activation string

// The values of Activation.
const (
	ReLU      Activation = "relu"
	ELU       Activation = "elu"
	LeakyReLU Activation = "leaky_relu" // with a slope of 0.01
	Tanh      Activation = "tanh"
	Identity  Activation = "none"
)

// Activations lists the values of [Activation].
var Activations = []Activation{ReLU, ELU, LeakyReLU, Tanh, Identity}

// Origin is what a model remembers of the graph that it was trained on.
type Origin struct {
	// Classes names the outputs.
	Classes []string
	// FeatureNames names the inputs, if the graph did.
	FeatureNames []string
	// BinaryFeatures says that every feature was 0 or 1.
	BinaryFeatures bool
	// Featureless says that the graph had no features, so the inputs are its nodes.
	Featureless bool
	// Split gives each node's role.
	Split graph.Split
	// IDs names those nodes. It is empty if each node's id was its index.
	IDs []string
}

// Limits on a model. They keep a damaged or hostile file from costing much.
const (
	MaxLayers = 64
	MaxHops   = 64
	MaxWidth  = 1 << 14 // of a layer's output
)

// Inputs returns the number of features that the model takes.
func (m *Model) Inputs() int { return m.Layers[0].Weight.Rows }

// Outputs returns the number of classes that the model tells apart.
func (m *Model) Outputs() int { return m.Layers[len(m.Layers)-1].Outputs() }

// Outputs returns the width of the layer's output.
func (l *Layer) Outputs() int {
	if l.AverageHeads {
		return l.Weight.Columns / len(l.Attention)
	}
	return l.Weight.Columns
}

// String reads like "gcn 1433-16-7, relu".
func (m *Model) String() string {
	var kinds []string
	widths := []string{strconv.Itoa(m.Inputs())}
	for _, l := range m.Layers {
		kinds, widths = append(kinds, string(l.Kind)), append(widths, strconv.Itoa(l.Outputs()))
	}
	parts := []string{strings.Join(slices.Compact(kinds), "+") + " " + strings.Join(widths, "-")}
	if i := slices.IndexFunc(m.Layers, func(l Layer) bool { return l.Kind == SGC }); i >= 0 {
		parts = append(parts, fmt.Sprintf("hops %d", m.Layers[i].Hops))
	}
	if len(m.Layers) > 1 {
		parts = append(parts, string(m.Activation))
	}
	if m.NormalizeFeatures {
		parts = append(parts, "normalised features")
	}
	return strings.Join(parts, ", ")
}

// Validate reports, as a [spec.ErrInvalid], why the parts do not make a model. The other methods
// expect a valid one.
func (m *Model) Validate() error {
	switch {
	case len(m.Layers) == 0 || len(m.Layers) > MaxLayers:
		return spec.Invalidf("the model has %d layers; it needs 1 to %d", len(m.Layers), MaxLayers)
	case !slices.Contains(Activations, m.Activation):
		return spec.Invalidf("the activation %.40q is not one of %v", m.Activation, Activations)
	}
	const mostAssumed = 1 << 16 // bytes, which go into a job's record
	if len(strings.Join(m.Assumed, " ")) > mostAssumed {
		return spec.Invalidf("the model's list of assumptions is damaged")
	}
	width := m.Inputs()
	for i := range m.Layers {
		l := &m.Layers[i]
		if err := l.validate(width); err != nil {
			return spec.Invalidf("layer %d (%.40s): %w", i+1, l.Kind, err)
		}
		width = l.Outputs()
	}
	switch o := m.Origin; {
	case len(o.Classes) > 0 && len(o.Classes) != m.Outputs(), len(o.FeatureNames) > 0 && len(o.FeatureNames) != m.Inputs():
		return spec.Invalidf("the model names %d features and %d classes, but has %d inputs and %d outputs", len(o.FeatureNames), len(o.Classes), m.Inputs(), m.Outputs())
	case len(o.IDs) > 0 && len(o.IDs) != len(o.Split), o.Featureless && len(o.Split) != m.Inputs(), len(o.Split) > 0 && slices.Max(o.Split) > graph.Test:
		return spec.Invalidf("the model's record of its split is damaged")
	}
	return nil
}

func (l *Layer) validate(inputs int) error {
	w, heads := l.Weight, len(l.Attention)
	misfits := func(m nn.Matrix, rows, columns int) bool { return m.Rows != rows || m.Columns != columns }
	switch {
	case !slices.Contains([]Kind{GCN, SGC, SAGE, GAT, Linear}, l.Kind):
		return spec.Invalidf("there is no such kind")
	case w.Empty() || w.Columns > MaxWidth:
		return spec.Invalidf("its weight is %d x %d; a layer has 1 to %d outputs", w.Rows, w.Columns, MaxWidth)
	case w.Rows != inputs:
		return spec.Invalidf("it takes %d inputs, but the layer before gives %d", w.Rows, inputs)
	case (l.Kind == SGC) != (l.Hops != 0) || l.Hops < 0 || l.Hops > MaxHops:
		return spec.Invalidf("it has %d hops; only an SGC layer has any, from 1 to %d", l.Hops, MaxHops)
	case !l.Root.Empty() && (l.Kind != SAGE || misfits(l.Root, w.Rows, w.Columns)):
		return spec.Invalidf("its root weight does not fit")
	case (l.Kind == GAT) != (heads > 0), l.AverageHeads && heads == 0, heads > 0 && w.Columns%heads != 0,
		slices.ContainsFunc(l.Attention, func(a nn.Matrix) bool { return misfits(a, w.Columns/heads, 2) }):
		return spec.Invalidf("its %d attention heads do not fit its %d outputs", heads, w.Columns)
	case !l.Bias.Empty() && misfits(l.Bias, 1, l.Outputs()):
		return spec.Invalidf("its bias has %d entries, but it has %d outputs", l.Bias.Columns, l.Outputs())
	}
	for _, p := range l.parameters() {
		if !finite(p.Values()) {
			return spec.Invalidf("a weight is NaN or infinite")
		}
	}
	return nil
}

// parameters returns the layer's matrices, but for the empty ones.
func (l *Layer) parameters() []nn.Matrix {
	return slices.DeleteFunc(append([]nn.Matrix{l.Weight, l.Root, l.Bias}, l.Attention...), nn.Matrix.Empty)
}
