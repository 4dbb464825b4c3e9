package modelfile

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile/internal/tensor"
	"github.com/graphsiege/graphsiege/engine/nn"
)

const (
	// recordKey is where the metadata of our own file holds its record, as JSON.
	recordKey     = "graphsiege"
	formatVersion = 1
)

// A record is what a model has beside its tensors.
type record struct {
	Version           int              `json:"version"`
	Layers            []layerRecord    `json:"layers"`
	Activation        model.Activation `json:"activation"`
	NormalizeFeatures bool             `json:"normalize_features,omitempty"`
	Classes           []string         `json:"classes,omitempty"`
	FeatureNames      []string         `json:"feature_names,omitempty"`
	BinaryFeatures    bool             `json:"binary_features,omitempty"`
	Featureless       bool             `json:"featureless,omitempty"`
	Assumed           []string         `json:"assumed,omitempty"`
}

type layerRecord struct {
	Kind         model.Kind `json:"kind"`
	Hops         int        `json:"hops,omitempty"`
	AverageHeads bool       `json:"average_heads,omitempty"`
}

// layerName is that of PyTorch Geometric's stock models.
func layerName(i int) string { return "convs." + strconv.Itoa(i) }

// Encode returns a valid model as safetensors, under the keys of PyTorch Geometric. Equal models
// give equal bytes.
func Encode(m *model.Model) []byte {
	r := record{
		Version: formatVersion, Activation: m.Activation, NormalizeFeatures: m.NormalizeFeatures, Assumed: m.Assumed,
		Classes: m.Origin.Classes, FeatureNames: m.Origin.FeatureNames,
		BinaryFeatures: m.Origin.BinaryFeatures, Featureless: m.Origin.Featureless,
	}
	var w tensor.Writer
	for i, l := range m.Layers {
		r.Layers = append(r.Layers, layerRecord{l.Kind, l.Hops, l.AverageHeads})
		writeLayer(&w, layerName(i), l)
	}
	writeNodes(&w, m.Origin)
	text, _ := json.Marshal(r) // it cannot fail on strings and integers
	return w.Finish(map[string]string{"format": "pt", recordKey: string(text)})
}

func writeLayer(w *tensor.Writer, name string, l model.Layer) {
	f := formOf(l.Kind)
	writeWeight := func(part string, m nn.Matrix) { w.Floats(join(name, part), m.Transposed().Values(), m.Columns, m.Rows) }
	writeWeight(f.weight, l.Weight)
	if !l.Root.Empty() {
		writeWeight(f.root, l.Root)
	}
	if !l.Bias.Empty() {
		w.Floats(join(name, f.bias), l.Bias.Values(), l.Bias.Columns)
	}
	for column, part := range nonEmpty(f.source, f.target) {
		var values []float32
		for _, head := range l.Attention {
			values = append(values, head.Transposed().Row(column)...)
		}
		w.Floats(join(name, part), values, 1, len(l.Attention), l.Attention[0].Rows)
	}
}

func decodeNative(file *tensor.File) (*model.Model, error) {
	r, err := parseRecord([]byte(file.Metadata[recordKey]))
	if err != nil {
		return nil, err
	}
	m := &model.Model{Activation: r.Activation, NormalizeFeatures: r.NormalizeFeatures, Assumed: r.Assumed, Origin: model.Origin{
		Classes: r.Classes, FeatureNames: r.FeatureNames, BinaryFeatures: r.BinaryFeatures, Featureless: r.Featureless,
	}}
	weights, err := readNodes(&m.Origin, file.Tensors)
	if err != nil {
		return nil, err
	}
	stored, err := r.arrange(weights)
	if err != nil {
		return nil, err
	}
	if m.Layers, err = readLayers(stored); err != nil {
		return nil, err
	}
	for i, l := range r.Layers {
		m.Layers[i].Hops = l.Hops
	}
	return m, nil
}

func parseRecord(text []byte) (r record, err error) {
	// A later version may give a field another type. The version is read all the same.
	err = json.Unmarshal(text, &r)
	switch {
	case r.Version > formatVersion:
		return r, fmt.Errorf("the file has format version %d, but this build reads only up to %d; use a newer graphsiege", r.Version, formatVersion)
	case err != nil:
		return r, fmt.Errorf("the metadata %q is damaged: %.200w", recordKey, err)
	case r.Version < 1:
		return r, fmt.Errorf("the metadata %q has no format version", recordKey)
	}
	return r, nil
}

// arrange returns the layers that the record lists, which must use all the tensors.
func (r record) arrange(weights []tensor.Tensor) ([]storedLayer, error) {
	found, err := group(weights)
	if err != nil {
		return nil, err
	}
	if len(found) != len(r.Layers) {
		return nil, fmt.Errorf("the file records %d layers, but has the tensors of %d", len(r.Layers), len(found))
	}
	stored := make([]storedLayer, len(found))
	for i, l := range r.Layers {
		f := formOf(l.Kind)
		at := slices.IndexFunc(found, func(s storedLayer) bool { return s.name == layerName(i) && f.fits(s.tensors) })
		if at < 0 {
			return nil, fmt.Errorf("the file records %q as a layer of the kind %.40q, but lacks the tensors of one", layerName(i), l.Kind)
		}
		stored[i] = found[at]
		stored[i].form, stored[i].averageHeads = f, l.AverageHeads
	}
	return stored, nil
}
