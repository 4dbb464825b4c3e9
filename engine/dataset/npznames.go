package dataset

import (
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/graph"
)

func (r npzReader) readIDs() (err error) {
	if r.z.Holds(nodeIDsKey) {
		r.IDs, err = r.readNodeTexts(nodeIDsKey)
	}
	return err
}

// readNames reads the attributes and the names of the features.
func (r npzReader) readNames() error {
	for _, key := range r.z.Keys() {
		name, isAttribute := strings.CutPrefix(key, attributeKeyPrefix)
		if !isAttribute && (key != nodeNamesKey || !r.isPlain(key)) {
			continue
		}
		values, err := r.readNodeTexts(key)
		if err != nil {
			return err
		}
		if key == nodeNamesKey {
			for v, value := range values {
				values[v] = strings.TrimSpace(value) // Cora-ML's end in a newline
			}
		}
		r.Attributes = append(r.Attributes, graph.Attribute{Name: name, Values: values})
	}
	key, found := featureNameKeys.first(r.isPlain)
	if !found || r.Features.Columns == 0 {
		return nil
	}
	return r.z.Read(key, func(a *numpy.Array) (err error) {
		if !slices.Equal(a.Shape, numpy.Shape{r.Features.Columns}) {
			return a.BadShape("a name for each of " + plural(r.Features.Columns, "feature"))
		}
		r.FeatureNames, err = a.Texts()
		return err
	})
}

// isPlain reports whether there is an array under the key, and not a pickle.
func (r npzReader) isPlain(key string) bool {
	h, _ := r.z.Peek(key)
	return r.z.Has(key) && !h.IsPickled()
}

func (r npzReader) readNodeTexts(key string) (texts []string, err error) {
	err = r.z.Read(key, func(a *numpy.Array) (err error) {
		if len(a.Shape) != 1 {
			return a.BadShape("one dimension")
		}
		if err = r.matchRows(a.Shape[0]); err == nil {
			texts, err = a.Texts()
		}
		return err
	})
	return texts, err
}
