package spec

import "fmt"

// A Flip is one change to the graph, and the target's margin once it is made.
type Flip struct {
	Kind    Kind   `json:"kind"`
	Node    string `json:"node"`              // the attacker
	Other   string `json:"other,omitempty"`   // the far end of an edge; empty for a feature
	Feature *int   `json:"feature,omitempty"` // the column of a feature; nil for an edge
	// FeatureName is what the user's file calls that column, if anything.
	FeatureName string  `json:"feature_name,omitempty"`
	Margin      float64 `json:"margin"`
}

func (f Flip) String() string {
	if f.Feature != nil {
		return fmt.Sprintf("%v %s %d", f.Kind, f.Node, *f.Feature)
	}
	return fmt.Sprintf("%v %s %s", f.Kind, f.Node, f.Other)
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

// KindOf returns the kind that flips an edge or else a feature, to present or else to absent.
func KindOf(edge, add bool) Kind {
	switch {
	case edge && add:
		return AddEdge
	case edge:
		return RemoveEdge
	case add:
		return AddFeature
	default:
		return RemoveFeature
	}
}

// Adds reports whether the flip makes its edge or feature present.
func (k Kind) Adds() bool { return k == AddEdge || k == AddFeature }

// OfEdge reports whether the flip changes an edge, and not a feature.
func (k Kind) OfEdge() bool { return k == AddEdge || k == RemoveEdge }

// MarshalText implements [encoding.TextMarshaler].
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (k *Kind) UnmarshalText(text []byte) error { return kindNames.parse(k, text) }
