package spec

// Perturb says what an attacker may change.
type Perturb uint8

// The values of Perturb.
const (
	Edges Perturb = iota
	Features
	EdgesAndFeatures
)

var perturbNames = names[Perturb]{"edges", "features", "both"}

func (p Perturb) String() string { return perturbNames.text(p) }

// MarshalText implements [encoding.TextMarshaler].
func (p Perturb) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Perturb) UnmarshalText(text []byte) error { return perturbNames.parse(p, text) }

// Direction says whether flips may add, remove or do both.
type Direction uint8

// The values of Direction.
const (
	AddOrRemove Direction = iota
	AddOnly
	RemoveOnly
)

var directionNames = names[Direction]{"any", "add", "remove"}

func (d Direction) String() string { return directionNames.text(d) }

// MarshalText implements [encoding.TextMarshaler].
func (d Direction) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Direction) UnmarshalText(text []byte) error { return directionNames.parse(d, text) }

// Switch turns a test on or off, or leaves that to the graph.
type Switch uint8

// The values of Switch.
const (
	Auto Switch = iota
	On
	Off
)

var switchNames = names[Switch]{"auto", "on", "off"}

func (s Switch) String() string { return switchNames.text(s) }

// MarshalText implements [encoding.TextMarshaler].
func (s Switch) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Switch) UnmarshalText(text []byte) error { return switchNames.parse(s, text) }

// Plan says how a job is divided among workers. It never changes a result.
type Plan uint8

// The values of Plan.
const (
	AutoPlan        Plan = iota // the coordinator chooses
	ShardCandidates             // every step of every target is spread over the workers
	ShardTargets                // each worker attacks whole targets
)

var planNames = names[Plan]{"auto", "candidates", "targets"}

func (p Plan) String() string { return planNames.text(p) }

// MarshalText implements [encoding.TextMarshaler].
func (p Plan) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Plan) UnmarshalText(text []byte) error { return planNames.parse(p, text) }
