package modelfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile/internal/tensor"
)

// A form is the keys of a layer, after its name. A layer has all but the optional ones.
type form struct {
	kind       model.Kind
	weight     string
	bias, root string // optional
	// twin is a second copy of the weight, and source and target are the attention vectors.
	twin, source, target string
}

// forms begins with the present form of each kind, which is the one that we write.
var forms = []form{
	{kind: model.GCN, weight: "lin.weight", bias: "bias"},
	{kind: model.SGC, weight: "lin.weight", bias: "lin.bias"},
	{kind: model.SAGE, weight: "lin_l.weight", bias: "lin_l.bias", root: "lin_r.weight"},
	{kind: model.GAT, weight: "lin.weight", bias: "bias", source: "att_src", target: "att_dst"},
	{kind: model.Linear, weight: "weight", bias: "bias"},
	{kind: model.GAT, weight: "lin_src.weight", twin: "lin_dst.weight", bias: "bias", source: "att_src", target: "att_dst"},
	{kind: model.GAT, weight: "lin_l.weight", twin: "lin_r.weight", bias: "bias", source: "att_l", target: "att_r"},
}

// formOf returns the present form of a kind, which is zero for an unknown one.
func formOf(kind model.Kind) form {
	if i := slices.IndexFunc(forms, func(f form) bool { return f.kind == kind }); i >= 0 {
		return forms[i]
	}
	return form{}
}

func (f form) required() []string { return nonEmpty(f.weight, f.twin, f.source, f.target) }
func (f form) parts() []string    { return append(f.required(), nonEmpty(f.bias, f.root)...) }

func nonEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(s string) bool { return s == "" })
}

// fits reports whether the tensors are a whole layer of this form, and nothing more.
func (f form) fits(tensors map[string]tensor.Tensor) bool {
	count := func(parts []string) int {
		return len(slices.DeleteFunc(parts, func(part string) bool { _, ok := tensors[part]; return !ok }))
	}
	return count(f.required()) == len(f.required()) && count(f.parts()) == len(tensors)
}

// foreign matches the inner weights of other convolutions, which would pass for Linear layers.
var foreign = regexp.MustCompile(`(^|\.)(lin_(rel|root|edge|key|query|value|skip|beta)|aggr_module|conv[^.]*(\.\d+)?\.(lins|nn))\.`)

const supportedLayers = "those are GCNConv, SGConv, SAGEConv, GATConv and Linear, with their default options"

func unsupported(t tensor.Tensor) error {
	return t.Errorf("it belongs to no layer that is read; %s", supportedLayers)
}

// cutKey splits a key into a layer's name and the longest part that a form has.
func cutKey(key string) (name, part string) {
	for _, f := range forms {
		for _, p := range f.parts() {
			if before, ok := strings.CutSuffix("."+key, "."+p); ok && len(p) > len(part) {
				name, part = strings.TrimPrefix(before, "."), p
			}
		}
	}
	return name, part
}

// join returns the name of a module's child. The top module's name is empty.
func join(module, child string) string { return strings.TrimPrefix(module+"."+child, ".") }

// group gathers tensors into layers, in the order of the file, and gives each the first form that fits.
func group(tensors []tensor.Tensor) ([]storedLayer, error) {
	var layers []storedLayer
	for _, t := range tensors {
		name, part := cutKey(t.Key)
		if part == "" || foreign.MatchString(t.Key) {
			return nil, unsupported(t)
		}
		i := slices.IndexFunc(layers, func(s storedLayer) bool { return s.name == name })
		if i < 0 {
			if i = len(layers); i == model.MaxLayers {
				return nil, fmt.Errorf("the model has more than %d layers, which is the limit", model.MaxLayers)
			}
			layers = append(layers, storedLayer{name: name, tensors: map[string]tensor.Tensor{}})
		}
		if layers[i].has(part) {
			return nil, t.Errorf("the file has it twice")
		}
		layers[i].tensors[part] = t
	}
	for i := range layers {
		s := &layers[i]
		at := slices.IndexFunc(forms, func(f form) bool { return f.fits(s.tensors) })
		if at < 0 {
			return nil, unsupported(s.stray())
		}
		s.form = forms[at]
		if len(s.weightTensor().Shape) != 2 { // as in a normalisation
			return nil, unsupported(s.weightTensor())
		}
	}
	return layers, nil
}

// stray returns the tensor to blame when no form fits: one that the nearest form lacks.
func (s *storedLayer) stray() tensor.Tensor {
	parts := slices.Sorted(maps.Keys(s.tensors))
	strays := parts
	for _, f := range forms {
		rest := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return slices.Contains(f.parts(), part) })
		if len(rest) > 0 && len(rest) < len(strays) {
			strays = rest
		}
	}
	return s.tensors[strays[0]]
}
