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

// originOf records what a later graph must agree with.
func originOf(g *graph.Graph, split graph.Split) Origin {
	features := g.Features()
	o := Origin{Classes: g.Classes(), BinaryFeatures: features.Binary(), Featureless: features.Columns == 0, Split: split}
	if features.Columns > 0 && g.FeatureName(0) != "" {
		for i := range features.Columns {
			o.FeatureNames = append(o.FeatureNames, g.FeatureName(i))
		}
	}
	if !g.Numbered() {
		o.IDs = g.IDs()
	}
	return o
}

func (o *Origin) id(v int) string {
	if len(o.IDs) == 0 {
		return strconv.Itoa(v)
	}
	return o.IDs[v]
}

// splitOn returns the roles that training gave to g's nodes, matched by id. Those that it never saw
// are test nodes.
func (o *Origin) splitOn(g *graph.Graph) (split graph.Split, unseen int) {
	split, unseen = slices.Repeat(graph.Split{graph.Test}, g.Nodes()), g.Nodes()
	for i, role := range o.Split {
		if v, found := g.Lookup(o.id(i)); found {
			split[v], unseen = role, unseen-1
		}
	}
	return split, unseen
}

// WithSplit returns g with the split that the model was trained on, or g itself if that is unknown.
// The notes say what was assumed about the model, and where g is not the graph of its training.
func (m *Model) WithSplit(g *graph.Graph) (_ *graph.Graph, notes []string, err error) {
	notes = slices.Clone(m.Assumed)
	if len(m.Origin.Split) == 0 {
		return g, notes, nil
	}
	split, unseen := m.Origin.splitOn(g)
	if unseen > 0 {
		notes = append(notes, fmt.Sprintf("The model was trained on a graph of %d nodes, which lacked %d of this one's. They count as test nodes.", len(m.Origin.Split), unseen))
	}
	if g.HasSplit() && !slices.Equal(split, g.Split(0)) {
		notes = append(notes, "The split is the one that the model was trained on, not the graph's own. Is this the graph of its training?")
	}
	g, err = g.WithSplit(split)
	return g, notes, err
}

// TrainedOn counts the nodes of g that the model knows to have been among its training nodes.
func (m *Model) TrainedOn(g *graph.Graph, nodes []int32) (count int) {
	split, _ := m.Origin.splitOn(g)
	for _, v := range nodes {
		if split[v] == graph.Train {
			count++
		}
	}
	return count
}

// WithoutOrigin returns the model as if it were imported, so that it brings no split. Call
// [Model.Fit] first.
func (m *Model) WithoutOrigin() *Model {
	out := *m
	out.Origin = Origin{}
	return &out
}

// Fit returns the model with its inputs in the order of g's features, or says, as a
// [spec.ErrInvalid], why it cannot run on g.
func (m *Model) Fit(g *graph.Graph) (*Model, error) {
	features, classes, o := g.Features(), g.Classes(), &m.Origin
	switch {
	case len(classes) > 0 && len(o.Classes) > 0 && !slices.Equal(classes, o.Classes):
		return nil, spec.Invalidf("the model's classes are %.200q, and the graph's %.200q; --classes gives the graph another order", strings.Join(o.Classes, ","), strings.Join(classes, ","))
	case len(classes) > 0 && len(classes) != m.Outputs():
		return nil, spec.Invalidf("the model has %d outputs, and the graph %d classes; if some class has no node, list them all with --classes", m.Outputs(), len(classes))
	case o.Featureless && features.Columns > 0:
		return nil, spec.Invalidf("the model was trained without features, and the graph has %d", features.Columns)
	case o.Featureless:
		return m.withInputs(g, "node", o.id, func(v int) string { return g.ID(int32(v)) })
	case features.Columns == 0 && (len(o.Split) > 0 || m.Inputs() != g.Nodes()):
		return nil, spec.Invalidf("the model takes %d features, and the graph has none (and %d nodes)", m.Inputs(), g.Nodes())
	case m.Inputs() != g.Inputs():
		return nil, spec.Invalidf("the model takes %d features, and the graph has %d", m.Inputs(), features.Columns)
	case o.BinaryFeatures && !features.Binary():
		return nil, spec.Invalidf("the model was trained on features of 0 and 1, and the graph has other values; give --binarize")
	case len(o.FeatureNames) > 0 && g.FeatureName(0) != "":
		return m.withInputs(g, "feature", func(i int) string { return o.FeatureNames[i] }, g.FeatureName)
	default:
		return m, nil
	}
}

// withInputs picks the first layer's rows by their names.
func (m *Model) withInputs(g *graph.Graph, noun string, known, wanted func(int) string) (*Model, error) {
	count := g.Inputs()
	same := count == m.Inputs()
	for i := 0; same && i < count; i++ {
		same = known(i) == wanted(i)
	}
	if same {
		return m, nil
	}
	rows := make(map[string]int, m.Inputs())
	for i := range m.Inputs() {
		rows[known(i)] = i
	}
	out := *m
	out.Layers = slices.Clone(m.Layers)
	if o := &out.Origin; o.Featureless { // its inputs are its record of the nodes
		o.Split, _ = o.splitOn(g)
		o.IDs = g.IDs()
	} else {
		o.FeatureNames = originOf(g, nil).FeatureNames
	}
	for _, w := range []*nn.Matrix{&out.Layers[0].Weight, &out.Layers[0].Root} {
		if w.Empty() {
			continue
		}
		picked := nn.NewMatrix(count, w.Columns)
		for i := range count {
			row, found := rows[wanted(i)]
			if !found {
				return nil, spec.Invalidf("the model has no weights for the graph's %s %.100q", noun, wanted(i))
			}
			copy(picked.Row(i), w.Row(row))
		}
		*w = picked
	}
	return &out, nil
}
