package tensor

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graphsiege/graphsiege/engine/internal/pickle"
)

// maxNesting is how deep in a checkpoint a state_dict is looked for.
const maxNesting = 4

// stateDict returns the one state_dict that root is or holds.
func (l *loader) stateDict(root pickle.Value) (*File, error) {
	s := search{seen: map[pickle.Value]bool{}}
	if items, ok := root.(pickle.Tuple); ok {
		root = &pickle.List{Items: items}
	}
	s.visit(root, nil)
	switch {
	case len(s.found) == 1:
		return l.file(s.found[0].value)
	case len(s.found) > 1:
		return nil, fmt.Errorf("both %s and %s could be the model; save the right one alone", s.found[0], s.found[1])
	case s.metModule:
		return nil, errors.New("the file holds a whole pickled module, which is code; " + saveAdvice)
	}
	var keys []string
	if dict, ok := pickle.AsDict(root); ok {
		for _, e := range dict.Entries[:min(len(dict.Entries), 8)] {
			keys = append(keys, shortString(e.Key))
		}
	}
	return nil, fmt.Errorf("the file has no tensor under a key such as NAME.weight, but %.40q; %s", keys, saveAdvice)
}

// A search walks a checkpoint, and meets each part of it once.
type search struct {
	seen      map[pickle.Value]bool
	found     []candidate
	metModule bool
}

// A candidate is a dict with a weight in it.
type candidate struct {
	path  []string
	value pickle.Value
}

func (c candidate) String() string {
	if len(c.path) == 0 {
		return "the top level"
	}
	return fmt.Sprintf("%.80q", strings.Join(c.path, "/"))
}

func (s *search) visit(v pickle.Value, path []string) {
	list, isList := v.(*pickle.List)
	dict, isDict := pickle.AsDict(v)
	if !isList && !isDict || s.seen[v] || len(path) > maxNesting || len(s.found) > 1 {
		return
	}
	s.seen[v] = true
	if isList {
		for i, item := range list.Items {
			s.visit(item, append(path, strconv.Itoa(i)))
		}
		return
	}
	if slices.ContainsFunc(dict.Entries, isWeight) {
		s.found = append(s.found, candidate{slices.Clone(path), v})
	}
	// Objects can share their attributes, so those too are met once.
	if state := attributes(v); !s.seen[state] {
		s.seen[state] = true
		s.metModule = s.metModule || state.Get("_modules") != nil
	}
	for _, e := range dict.Entries {
		key := shortString(e.Key)
		if n, ok := e.Key.(pickle.Int); ok {
			key = strconv.Itoa(int(n))
		}
		s.visit(e.Value, append(path, key))
	}
}

// isWeight tells a model's tensors from those of an optimiser, a split or a metric.
func isWeight(e pickle.Entry) bool {
	key := shortString(e.Key)
	object, ok := e.Value.(*pickle.Object)
	return ok && strings.HasPrefix(object.Maker.Module, "torch") && (key == "weight" || strings.HasSuffix(key, ".weight"))
}

// attributes returns an object's __dict__, which is empty for any other value.
func attributes(v pickle.Value) *pickle.Dict {
	if object, ok := v.(*pickle.Object); ok {
		if state, ok := object.State.(*pickle.Dict); ok {
			return state
		}
	}
	return new(pickle.Dict)
}

func (l *loader) file(stateDict pickle.Value) (*File, error) {
	dict, _ := pickle.AsDict(stateDict)
	if len(dict.Entries) > maxTensors {
		return nil, errTooMany
	}
	file := &File{Ordered: true}
	for _, e := range dict.Entries {
		switch e.Value.(type) {
		case pickle.None, pickle.Bool, pickle.Int, pickle.Float, pickle.Text:
			continue // a note, such as the epoch
		}
		t, err := l.tensor(shortString(e.Key), e.Value)
		if err != nil {
			return nil, err
		}
		file.Tensors = append(file.Tensors, t)
	}
	if modules, ok := pickle.AsDict(attributes(stateDict).Get("_metadata")); ok && len(modules.Entries) <= maxTensors {
		for _, e := range modules.Entries {
			file.Modules = append(file.Modules, shortString(e.Key))
		}
	}
	return file, nil
}
