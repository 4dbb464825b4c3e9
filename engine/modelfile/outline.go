package modelfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile/internal/tensor"
)

// An outline is what torch.save records of a model's modules, with or without weights. It is zero
// for a file that has no such record.
type outline struct {
	// propagating names the modules that pass messages. PyTorch Geometric gives each a child called
	// aggr_module.
	propagating []string
	// jumping names the modules that join the outputs of several layers, as its stock models call them.
	jumping []string
}

// cutChild splits a name at its last dot.
func cutChild(name string) (parent, child string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

func newOutline(file *tensor.File) (o outline) {
	for _, t := range file.Tensors {
		if module, _ := cutChild(t.Key); !slices.Contains(file.Modules, module) {
			return o // the keys were renamed after the record was made
		}
	}
	for _, module := range file.Modules {
		switch parent, child := cutChild(module); child {
		case "aggr_module":
			o.propagating = append(o.propagating, parent)
		case "jk":
			o.jumping = append(o.jumping, module)
		}
	}
	return o
}

// known reports whether the outline can tell which modules pass messages.
func (o outline) known() bool { return len(o.propagating) > 0 }

// check refuses the modules that change a model's output, though they have no weight to show it.
func (o outline) check(layers []storedLayer) error {
	for _, module := range slices.Concat(o.propagating, o.jumping) {
		if !slices.ContainsFunc(layers, func(s storedLayer) bool { return s.name == module && s.kind != model.Linear }) {
			return fmt.Errorf("the module %.80q passes messages or joins layers, but is no layer that is read; %s", module, supportedLayers)
		}
	}
	return nil
}
