package spec

// Status says what an attack did to its target.
type Status uint8

// The values of Status.
const (
	Survived     Status = iota // still correct, or not of the target class; no proof of robustness
	Broken                     // correct at first, and wrong after some flip
	Blocked                    // still correct, but the search was cut short
	AlreadyWrong               // misclassified in the clean graph
	Undecided                  // the clean margin is within 1e-4 of zero
)

var statusNames = names[Status]{"survived", "broken", "blocked", "already_wrong", "undecided"}

func (s Status) String() string { return statusNames.text(s) }

// MarshalText implements [encoding.TextMarshaler].
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Status) UnmarshalText(text []byte) error { return statusNames.parse(s, text) }

// Stop says why a target's search ended.
type Stop uint8

// The values of Stop.
const (
	StopBudget        Stop = iota // every flip of the budget was made
	StopMisclassified             // the prediction changed, and the spec asked to stop there
	StopNoGain                    // no flip lowers the margin by more than 1e-9, or has a gradient that would
	StopConstrained               // no flip is admissible
	StopNoAttackers               // the target is frozen, or has no neighbour to serve as an influencer
	StopNoSurrogate               // the attacker sees too few training labels to fit a surrogate
)

var stopNames = names[Stop]{"budget", "misclassified", "no_gain", "constrained", "no_attackers", "no_surrogate"}

func (s Stop) String() string { return stopNames.text(s) }

// MarshalText implements [encoding.TextMarshaler].
func (s Stop) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Stop) UnmarshalText(text []byte) error { return stopNames.parse(s, text) }

// CutShort reports whether the search could not go on, which says nothing about the model.
func (s Stop) CutShort() bool { return s >= StopConstrained }
