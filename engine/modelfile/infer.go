package modelfile

import (
	"fmt"
	"strings"

	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile/internal/tensor"
)

// assumptions holds a sentence for each guess.
type assumptions []string

func (a *assumptions) add(format string, args ...any) { *a = append(*a, fmt.Sprintf(format, args...)) }

// list joins the first few items, to keep a message short.
func list(items []string) string {
	const listed = 8
	if len(items) > listed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:listed], ", "), len(items)-listed)
	}
	return strings.Join(items, ", ")
}

// infer makes a model of a state_dict. It settles the architecture before it reads any weight.
func infer(file *tensor.File, o Options) (*model.Model, error) {
	var assumed assumptions
	stored, err := group(file.Tensors)
	if err != nil {
		return nil, err
	}
	if err := classify(stored, newOutline(file), o, &assumed); err != nil {
		return nil, err
	}
	if stored, err = order(stored, file.Ordered, &assumed); err != nil {
		return nil, err
	}
	settleHeads(stored, &assumed)
	m := new(model.Model)
	if m.Layers, err = readLayers(stored); err != nil {
		return nil, err
	}
	if err := o.complete(m, stored, &assumed); err != nil {
		return nil, err
	}
	m.Assumed = assumed
	return m, nil
}
