package resultfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// An Attack is the part of a [spec.Result] that changes a graph, or tells which graph it was.
// Margins are left out, so it does not matter how a spreadsheet has rounded them.
type Attack struct {
	Target string
	Degree int
	Flips  []spec.Flip
}

// A record is a result as a file has it, with any field missing.
type record struct {
	Target scalar       `json:"target"`
	Degree scalar       `json:"degree"`
	Flips  []flipRecord `json:"flips"`
	Trial  *struct{}    `json:"trial"`
}

type flipRecord struct {
	Kind        scalar `json:"kind"`
	Node        scalar `json:"node"`
	Other       scalar `json:"other"`
	Feature     scalar `json:"feature"`
	FeatureName scalar `json:"feature_name"`
}

// A scalar is the text of a JSON string or number, and empty for null. A trip through pandas turns
// the id "12" into 12, and the feature 35 into 35.0.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '-' || '0' <= data[0] && data[0] <= '9' {
		*s = scalar(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

func (s scalar) count(name string) (int, error) {
	n, err := strconv.Atoi(graph.Respell(strings.TrimSpace(string(s))))
	if err != nil || n < 0 {
		return 0, fmt.Errorf("the %s is %.40q, not a whole number from 0", name, s)
	}
	return n, nil
}

func (r record) attack() (a Attack, err error) {
	if r.Trial != nil {
		return a, errors.New("this is a trial of an audit, whose attacks do not belong in one graph; run 'attack' with its method and seed")
	}
	if r.Target == "" || r.Degree == "" || r.Flips == nil {
		return a, errors.New("a result needs a target, a degree and flips")
	}
	a = Attack{Target: string(r.Target), Flips: make([]spec.Flip, len(r.Flips))}
	for i, f := range r.Flips {
		if a.Flips[i], err = f.flip(); err != nil {
			return a, fmt.Errorf("flip %d: %w", i+1, err)
		}
	}
	a.Degree, err = r.Degree.count("degree")
	return a, err
}

func (r flipRecord) flip() (spec.Flip, error) {
	f := spec.Flip{Node: string(r.Node)}
	if err := f.Kind.UnmarshalText([]byte(r.Kind)); err != nil {
		return f, fmt.Errorf("the kind %w", err)
	}
	if f.Node == "" || f.Kind.OfEdge() && r.Other == "" {
		return f, errors.New("a node is missing")
	}
	if f.Kind.OfEdge() {
		f.Other = string(r.Other)
		return f, nil
	}
	feature, err := r.Feature.count("feature")
	f.Feature, f.FeatureName = &feature, string(r.FeatureName)
	return f, err
}

// explainJSON words an error of package json without the names of Go types.
func explainJSON(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "this"), wrong.Value)
	}
	return err
}
