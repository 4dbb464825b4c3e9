package spec

import (
	"encoding/json"
	"fmt"
)

// A Flip is one change to the graph, and the target's margin once it is made.
type Flip struct {
	Kind    Kind    `json:"kind"`
	Node    string  `json:"node"`    // the attacker
	Other   string  `json:"other"`   // the far end of an edge
	Feature int     `json:"feature"` // the column of a feature
	Margin  float64 `json:"margin"`
}

func (f Flip) String() string {
	if f.Kind.IsEdge() {
		return fmt.Sprintf("%v %s %s", f.Kind, f.Node, f.Other)
	}
	return fmt.Sprintf("%v %s %d", f.Kind, f.Node, f.Feature)
}

// MarshalJSON writes "other" for an edge and "feature" for a feature, never both.
func (f Flip) MarshalJSON() ([]byte, error) {
	out := struct {
		Kind    Kind    `json:"kind"`
		Node    string  `json:"node"`
		Other   *string `json:"other,omitempty"`
		Feature *int    `json:"feature,omitempty"`
		Margin  float64 `json:"margin"`
	}{Kind: f.Kind, Node: f.Node, Margin: f.Margin}
	if f.Kind.IsEdge() {
		out.Other = &f.Other
	} else {
		out.Feature = &f.Feature
	}
	return json.Marshal(out)
}

// Kind says what a flip changes.
type Kind uint8

// The values of Kind.
const (
	AddEdge Kind = iota
	RemoveEdge
	AddFeature
	RemoveFeature
)

var kindNames = names[Kind]{"add_edge", "remove_edge", "add_feature", "remove_feature"}

func (k Kind) String() string { return kindNames.text(k) }

// MarshalText implements [encoding.TextMarshaler].
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (k *Kind) UnmarshalText(text []byte) error { return kindNames.parse(k, text) }

// IsEdge reports whether the flip changes an edge, not a feature.
func (k Kind) IsEdge() bool { return k == AddEdge || k == RemoveEdge }
