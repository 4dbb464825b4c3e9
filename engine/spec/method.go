package spec

// A Method is a way to choose flips. All obey the same budget and constraints.
type Method uint8

// The values of Method.
const (
	Nettack   Method = iota // the flip that leaves the surrogate the lowest margin
	NettackIn               // Nettack through neighbours of the target, drawn at random
	RND                     // edges to random nodes of other classes
	FGA                     // the flip with the steepest gradient, taken afresh each time
	IGFGSM                  // the flips with the highest integrated gradients of the loss
	IGJSMA                  // the same, of the probability of the target's class
	GFAttack                // the flips that most disturb the graph's spectrum; it needs no model
)

var methodNames = names[Method]{"nettack", "nettack-in", "rnd", "fga", "ig-fgsm", "ig-jsma", "gf-attack"}

func (m Method) String() string { return methodNames.text(m) }

// MarshalText implements [encoding.TextMarshaler].
func (m Method) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (m *Method) UnmarshalText(text []byte) error { return methodNames.parse(m, text) }

// IsNettack reports whether the method is the exact search.
func (m Method) IsNettack() bool { return m == Nettack || m == NettackIn }

// FlipsFeatures reports whether the method can change features as well as edges.
func (m Method) FlipsFeatures() bool { return m != RND && m != GFAttack }

// PaperInfluencers is the number of neighbours that [NettackIn] draws, unless a spec gives another.
const PaperInfluencers = 5
