package modelfile

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/model"
)

// Names that tell what a plain NAME.weight is, where its shape cannot.
var (
	deepRobustName  = regexp.MustCompile(`(^|\.)gc\d+$`)
	convolutionName = regexp.MustCompile(`(?i)(^|\.)[^.]*(conv|gcn)[^.]*(\.\d+)?$`)
	linearName      = regexp.MustCompile(`(?i)(^|\.)(lin|fc|dense|mlp|proj|classifier|head)[^.]*(\.\d+)?$`)
)

// classify settles the kinds that a layer's own keys leave open.
func classify(layers []storedLayer, modules outline, o Options, assumed *assumptions) error {
	for i := range layers {
		s := &layers[i]
		inner := slices.IndexFunc(layers, s.contains)
		plainModule := inner >= 0 || modules.known() && !slices.Contains(modules.propagating, s.name)
		switch {
		case plainModule && (s.kind == model.SGC || s.bare()):
			s.becomeLinear()
		case inner >= 0:
			return unsupported(layers[inner].weightTensor())
		}
	}
	if err := classifyPlain(layers, modules, assumed); err != nil {
		return err
	}
	if err := modules.check(layers); err != nil {
		return err
	}
	classifyBare(layers, o, assumed)
	if !slices.ContainsFunc(layers, func(s storedLayer) bool { return s.kind != model.Linear }) {
		return errors.New("the file has no graph convolution, so it does not show how the model uses edges; the layers that are read are GCNConv, SGConv, SAGEConv and GATConv")
	}
	return nil
}

// contains reports whether another layer is a part of this one's module.
func (s *storedLayer) contains(other storedLayer) bool {
	return other.name != s.name && strings.HasPrefix(other.name, join(s.name, ""))
}

// bare reports a lin.weight with no bias, whose place would tell GCNConv from SGConv.
func (s *storedLayer) bare() bool { return s.weight == formOf(model.GCN).weight && len(s.tensors) == 1 }

// becomeLinear takes NAME.lin for a layer in its own right, such as the head of the module NAME.
func (s *storedLayer) becomeLinear() {
	s.name, s.kind, s.bias = join(s.name, "lin"), model.Linear, formOf(model.SGC).bias
}

// classifyPlain tells which of the layers with a plain NAME.weight are not Linear, but the graph
// convolutions of DeepRobust or of PyTorch Geometric before 2.0, whose weight is inputs × outputs.
func classifyPlain(layers []storedLayer, modules outline, assumed *assumptions) error {
	// No version of PyTorch Geometric has both a plain GCNConv and these.
	recent := slices.ContainsFunc(layers, func(s storedLayer) bool { return s.kind == model.GCN || s.source == formOf(model.GAT).source })
	var old []string
	for i := range layers {
		s := &layers[i]
		if s.weight != formOf(model.Linear).weight {
			continue
		}
		shape, bias := s.tensors[s.weight].Shape, s.tensors[s.bias].Shape
		told := shape[0] != shape[1] && len(bias) == 1
		switch convolution := convolutionName.MatchString(s.name); {
		case deepRobustName.MatchString(s.name):
			s.kind, s.inputsFirst = model.GCN, true
		case modules.known(): // it is Linear, or the outline's check refuses it
		case told && bias[0] == shape[1], !told && convolution && !recent:
			s.kind, s.inputsFirst, old = model.GCN, true, append(old, s.label())
		case told, !convolution && (recent || linearName.MatchString(s.name)): // it is Linear
		default:
			return s.weightTensor().Errorf("neither its shape nor its name tells a Linear layer from a graph convolution; give it a name like lin1 if it is Linear, or gc1 if it is a GCN layer")
		}
	}
	if len(old) > 0 {
		assumed.add("GCNConv, as PyTorch Geometric saved it before 2.0, is assumed for %s.", list(old))
	}
	return nil
}

// classifyBare takes the bare layers for what their neighbours are. Failing that, one alone is
// SGConv, which covers GCNConv with one hop, and several are GCNConv unless hops were given.
func classifyBare(layers []storedLayer, o Options, assumed *assumptions) {
	sure := func(kind model.Kind) bool {
		return slices.ContainsFunc(layers, func(s storedLayer) bool { return s.kind == kind && !s.bare() })
	}
	kind, class := model.GCN, "GCNConv"
	if !sure(model.GCN) && (sure(model.SGC) || len(layers) == 1 || o.Hops != 0) {
		kind, class = model.SGC, "SGConv"
	}
	var bare []string
	for i := range layers {
		if s := &layers[i]; s.bare() && s.kind != model.Linear {
			s.kind, bare = kind, append(bare, s.label())
		}
	}
	if len(bare) > 0 && (o.Hops == 0 || sure(model.GCN)) {
		assumed.add("Without a bias, GCNConv looks like SGConv of one hop, so %s is assumed for %s (--hops).", class, list(bare))
	}
}
