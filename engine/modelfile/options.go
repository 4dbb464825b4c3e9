package modelfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/graphsiege/graphsiege/engine/model"
)

// Options say what a file cannot. Zero values mean the usual default, or what our own file recorded.
type Options struct {
	Activation        model.Activation
	Hops              int
	NormalizeFeatures bool
}

// defaultHops is that of the SGC paper and of PyTorch Geometric's example.
const defaultHops = 2

// firstFlag returns the flag of an option that is set, or "".
func (o Options) firstFlag() string {
	switch {
	case o.Activation != "":
		return "--activation"
	case o.Hops != 0:
		return "--hops"
	case o.NormalizeFeatures:
		return "--normalize-features"
	default:
		return ""
	}
}

// check reports an option that is out of range, or that the model has no use for.
func (o Options) check(m *model.Model) error {
	switch {
	case o.Activation != "" && !slices.Contains(model.Activations, o.Activation):
		return fmt.Errorf("--activation %.40q is not one of %v", o.Activation, model.Activations)
	case o.Activation != "" && len(m.Layers) == 1:
		return errors.New("--activation does not apply, since the model has one layer")
	case o.Hops < 0 || o.Hops > model.MaxHops:
		return fmt.Errorf("--hops %d is not from 1 to %d", o.Hops, model.MaxHops)
	case o.Hops != 0 && !slices.ContainsFunc(m.Layers, func(l model.Layer) bool { return l.Kind == model.SGC }):
		return errors.New("--hops does not apply, since the model has no SGConv layer")
	default:
		return nil
	}
}

// complete gives an imported model the options, or else their defaults.
func (o Options) complete(m *model.Model, stored []storedLayer, assumed *assumptions) error {
	if err := o.check(m); err != nil {
		return err
	}
	usual := model.ELU
	var propagating []string
	for i, s := range stored {
		if s.kind != model.GAT && s.kind != model.Linear {
			usual = model.ReLU
		}
		if s.kind == model.SGC {
			m.Layers[i].Hops, propagating = cmp.Or(o.Hops, defaultHops), append(propagating, s.label())
		}
	}
	m.Activation, m.NormalizeFeatures = cmp.Or(o.Activation, usual), o.NormalizeFeatures
	if o.Activation == "" && len(m.Layers) > 1 {
		assumed.add("The file does not say its activation, so %s is assumed (--activation).", usual)
	}
	if o.Hops == 0 && len(propagating) > 0 {
		assumed.add("The file does not say how far SGConv propagates in %s, so %d hops are assumed (--hops).", list(propagating), defaultHops)
	}
	if !o.NormalizeFeatures {
		assumed.add("The file does not say if features were normalised, so they are used as they are (--normalize-features).")
	}
	return nil
}
