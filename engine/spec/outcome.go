package spec

// Status says what an attack did to its target.
type Status uint8

// The values of Status.
const (
	Survived     Status = iota // still correct, or not of the target class; no proof of robustness
	Broken                     // correct at first, and wrong after some flip
	Blocked                    // still correct, but the search stopped as constrained or without attackers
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
	StopNoGain                    // no flip lowers the margin by more than 1e-9
	StopConstrained               // no flip is admissible
	StopNoAttackers               // the target is frozen, or has no neighbour to serve as an influencer
)

var stopNames = names[Stop]{"budget", "misclassified", "no_gain", "constrained", "no_attackers"}

func (s Stop) String() string { return stopNames.text(s) }

// MarshalText implements [encoding.TextMarshaler].
func (s Stop) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Stop) UnmarshalText(text []byte) error { return stopNames.parse(s, text) }
