package spec

import "fmt"

// Targets says which nodes to attack: the IDs, a number drawn at random, or a named set.
// A number with the set Test draws from that. The zero Targets is the set Paper.
type Targets struct {
	IDs    []string  `json:"ids,omitempty"`
	Random int       `json:"random,omitempty"`
	Set    TargetSet `json:"set,omitempty"`
}

// A TargetSet is a rule that picks targets.
type TargetSet uint8

// The values of TargetSet.
const (
	// Paper is the choice of Zügner et al.: of the test nodes that the surrogate clearly gets
	// right, the 10 with the highest margins, the 10 with the lowest and 20 at random.
	Paper TargetSet = iota
	// All is every node.
	All
	// Test is every test node.
	Test
)

var targetSetNames = names[TargetSet]{"paper", "all", "test"}

func (s TargetSet) String() string { return targetSetNames.text(s) }

// MarshalText implements [encoding.TextMarshaler].
func (s TargetSet) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *TargetSet) UnmarshalText(text []byte) error { return targetSetNames.parse(s, text) }

func (t Targets) String() string {
	switch {
	case len(t.IDs) > 0:
		return fmt.Sprintf("%d listed", len(t.IDs))
	case t.Random > 0:
		return fmt.Sprintf("random:%d", t.Random)
	default:
		return t.Set.String()
	}
}

func (t Targets) validate() error {
	switch listed, drawn := len(t.IDs) > 0, t.Random != 0; {
	case t.IDs != nil && !listed:
		return Invalidf("the list of targets is empty")
	case t.Random < 0 || t.Random > MaxNodes:
		return Invalidf("cannot draw %d random targets", t.Random)
	case listed && drawn, listed && t.Set != Paper, drawn && t.Set == All:
		return Invalidf("give targets in one way only: as ids, as a random number or as a set")
	}
	return nil
}
