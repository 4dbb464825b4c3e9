package modelfile_test

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile"
	"github.com/graphsiege/graphsiege/engine/nn"
)

// everyKind returns the model in testdata/version1.safetensors.
func everyKind() *model.Model {
	var count int
	matrix := func(rows, columns int) nn.Matrix {
		values := make([]float32, rows*columns)
		for i := range values {
			count++
			values[i] = float32(count*count%23-11) / 8
		}
		return nn.MatrixOf(rows, columns, values)
	}
	return &model.Model{
		Layers: []model.Layer{
			{Kind: model.Linear, Weight: matrix(6, 4), Bias: matrix(1, 4)},
			{Kind: model.GCN, Weight: matrix(4, 4), Bias: matrix(1, 4)},
			{Kind: model.SGC, Weight: matrix(4, 3), Hops: 3},
			{Kind: model.GAT, Weight: matrix(3, 4), Bias: matrix(1, 4), Attention: []nn.Matrix{matrix(2, 2), matrix(2, 2)}},
			{Kind: model.SAGE, Weight: matrix(4, 3), Root: matrix(4, 3), Bias: matrix(1, 3)},
			{Kind: model.GAT, Weight: matrix(3, 6), Attention: []nn.Matrix{matrix(3, 2), matrix(3, 2)}, AverageHeads: true},
		},
		Activation:        model.Tanh,
		NormalizeFeatures: true,
		Origin: model.Origin{
			Classes:      []string{"a", "b", "<ç>"},
			FeatureNames: []string{"u", "v", "w", "x", "y", "z"},
			Split:        graph.Split{graph.Train, graph.Unused, graph.Test, graph.Validation},
			IDs:          []string{"one", "two\nlines", "три", "4"},
		},
	}
}

func TestVersion1StaysReadable(t *testing.T) {
	got, err := modelfile.Read("testdata/version1.safetensors", modelfile.Options{})
	if err != nil || !reflect.DeepEqual(got, everyKind()) {
		t.Errorf("read %v with the error %v, want %v", got, err, everyKind())
	}
}

// A model is known by the digest of its file.
func TestBytesStayTheSame(t *testing.T) {
	if !bytes.Equal(modelfile.Encode(everyKind()), readFile(t, "testdata/version1.safetensors")) {
		t.Error("the model's bytes are not those of testdata/version1.safetensors")
	}
}

func TestRoundTrip(t *testing.T) {
	for name, change := range map[string]func(*model.Model){
		"trained":     func(*model.Model) {},
		"imported":    func(m *model.Model) { m.Origin = model.Origin{} },
		"featureless": func(m *model.Model) { m.Origin = model.Origin{Featureless: true, Split: make(graph.Split, 6)} },
		"binary":      func(m *model.Model) { m.Origin.BinaryFeatures = true },
		"only linear": func(m *model.Model) { m.Layers, m.Origin = m.Layers[:1], model.Origin{} },
		"deepest": func(m *model.Model) {
			m.Layers, m.Origin = slices.Repeat(m.Layers[1:2], model.MaxLayers), model.Origin{}
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := everyKind()
			change(m)
			checkRoundTrip(t, m)
		})
	}
}

func TestDamagedRecord(t *testing.T) {
	// Each edit keeps the length of the header.
	for _, c := range []struct{ old, new, want string }{
		{`version\":1`, `version\":2`, "format version 2"},
		{`version\":1`, `version\":0`, "no format version"},
		{`\"hops\":3`, `\"hops\":[`, "is damaged"},
		{`\"hops\":3`, `\"hops\":0`, "0 hops"},
		{`\"gcn\"`, `\"gin\"`, `"convs.1" as a layer of the kind "gin"`},
		{`\"gcn\"`, `\"gat\"`, `"convs.1" as a layer of the kind "gat"`},
		{`{\"kind\":\"gcn\"},`, `                   `, "records 5 layers, but has the tensors of 6"},
		{`tanh`, `sine`, `activation "sine"`},
		{`version\":1,\"layers\":[{\"kind\":\"linear\"}`, `version\":2,\"layers\":[{\"kind\":1234567890}`, "format version 2"},
		{`graphsiege.ids`, `graphsiege.idx`, `"graphsiege.idx": it belongs to no layer`},
		{`"U8"`, `"I8"`, "not a vector of bytes"},
		{"\x03one", "\x7fone", `"graphsiege.ids": it is damaged`},
	} {
		data := bytes.Replace(modelfile.Encode(everyKind()), []byte(c.old), []byte(c.new), 1)
		_, err := modelfile.Decode(data, modelfile.Options{})
		checkRefusal(t, err, c.want)
	}
}
