package spec

import (
	"cmp"
	"math"
)

// A Spec asks for an attack. Every field but Graph has a useful zero value: Nettack's direct
// edge attack on the paper's choice of targets, with a budget of degree+2.
type Spec struct {
	// Graph is the name or digest of an uploaded graph.
	Graph string `json:"graph"`
	// LargestComponent keeps only the graph's largest connected part.
	LargestComponent bool `json:"largest_component,omitempty"`
	// Binarize sets every feature that is not zero to 1.
	Binarize bool `json:"binarize,omitempty"`
	// Surrogate is the name or digest of uploaded weights. If empty, the job trains its own.
	Surrogate string `json:"surrogate,omitempty"`
	// Model is the name or digest of an uploaded model. The margins and statuses are then its own,
	// with its weights fixed, and the methods that follow a gradient follow its gradient.
	Model string `json:"model,omitempty"`
	// Seed fixes the split, the training and the choice of targets.
	Seed uint64 `json:"seed"`

	Method Method `json:"method"`
	// Knowledge, if not zero, is the share of the nodes that the attacker sees, grown outward from
	// the target. It trains a surrogate of its own there.
	Knowledge float64 `json:"knowledge,omitempty"`
	// Audit, if set, makes the job an audit of such attacks.
	Audit *Audit `json:"audit,omitempty"`

	Targets Targets   `json:"targets"`
	Budget  Budget    `json:"budget"`
	Perturb Perturb   `json:"perturb"`
	Only    Direction `json:"only"`

	// Influencers, if positive, leaves the target alone and attacks through that many of its
	// neighbours: those whose edge to it, if removed, leaves the lowest margin.
	Influencers int `json:"influencers,omitempty"`
	// Attackers names the nodes that may be changed, for every target alike.
	Attackers []string `json:"attackers,omitempty"`
	// Frozen names nodes that no flip may touch, at either end.
	Frozen []string `json:"frozen,omitempty"`

	// TargetClass, if set, is the class that the attack tries to have predicted.
	TargetClass string `json:"target_class,omitempty"`
	// UntilMisclassified ends a target's attack at the flip that changes its prediction.
	UntilMisclassified bool `json:"until_misclassified,omitempty"`
	// Cumulative attacks the targets in turn, each on the graph that the earlier ones left. The
	// weights, the choice of targets, and their labels and budgets come from the original graph.
	Cumulative bool `json:"cumulative,omitempty"`

	// DegreeTest keeps the degree distribution's power law: a flip is admissible while the
	// likelihood ratio stays below the threshold, 0.004 by default. Auto means on from 100 nodes.
	DegreeTest Constraint `json:"degree_test"`
	// CooccurrenceTest lets a node gain only features that occur together with more than the
	// threshold's share of its own, 0.5 by default. Auto means on.
	CooccurrenceTest Constraint `json:"cooccurrence_test"`

	// Exhaustive scans every candidate instead of walking shortlists. The results are the same.
	Exhaustive bool `json:"exhaustive,omitempty"`
	Plan       Plan `json:"plan"`
}

// A Constraint is one of the tests that keep an attack unnoticeable.
type Constraint struct {
	Use Switch `json:"use"`
	// Threshold replaces the test's default if it is not zero.
	Threshold float64 `json:"threshold,omitempty"`
}

// The thresholds of Zügner et al.
const (
	DefaultDegreeThreshold       = 0.004
	DefaultCooccurrenceThreshold = 0.5
)

// DegreeTestMinNodes is the size from which the degree test is on by default. On smaller graphs
// it forbids nearly every flip.
const DegreeTestMinNodes = 100

// TestsDegrees reports whether the degree test applies on a graph of that many nodes.
func (s *Spec) TestsDegrees(nodes int) bool {
	use := s.DegreeTest.Use
	return s.Perturb != Features &&
		(use == On || use == Auto && (nodes >= DegreeTestMinNodes || s.DegreeTest.Threshold != 0))
}

// MostAttackers returns the most attackers that a target can have.
func (s *Spec) MostAttackers() int {
	if s.Method == NettackIn {
		return cmp.Or(s.Influencers, PaperInfluencers)
	}
	return max(s.Influencers, len(s.Attackers), 1)
}

// Validate reports the first fault that shows without the graph, as an [ErrInvalid].
func (s *Spec) Validate() error {
	if s.Audit != nil {
		return s.validateAudit()
	}
	switch {
	case !perturbNames.has(s.Perturb), !directionNames.has(s.Only), !planNames.has(s.Plan), !targetSetNames.has(s.Targets.Set):
		return Invalidf("unknown choice among perturb %v, only %v, plan %v and targets %v", s.Perturb, s.Only, s.Plan, s.Targets.Set)
	case s.Influencers < 0 || s.Influencers > MaxAttackers:
		return Invalidf("%d influencers is outside 0 to %d", s.Influencers, MaxAttackers)
	case len(s.Attackers) > MaxAttackers:
		return Invalidf("%d attackers are named; the limit is %d", len(s.Attackers), MaxAttackers)
	case s.Influencers > 0 && len(s.Attackers) > 0:
		return Invalidf("give influencers or named attackers, not both")
	case s.Cumulative && s.Plan == ShardCandidates:
		return Invalidf("a cumulative attack cannot shard the candidates: one worker at a time holds its changing graph")
	case max(len(s.Targets.IDs), len(s.Frozen)) > MaxListedNodes:
		return Invalidf("a list of nodes may hold %d ids; split the job, or use a target set", MaxListedNodes)
	case s.Perturb == Features && s.DegreeTest != Constraint{}:
		return Invalidf("the degree test does not apply when only features are perturbed")
	case (s.Perturb == Edges || s.Only == RemoveOnly) && s.CooccurrenceTest != Constraint{}:
		return Invalidf("the co-occurrence test does not apply when no feature may be added")
	}
	return cmp.Or(
		s.validateMethod(),
		s.Targets.validate(),
		s.Budget.validate(),
		s.DegreeTest.validate("degree", math.Inf(1)),
		s.CooccurrenceTest.validate("co-occurrence", 1),
	)
}

// CanShardCandidates reports whether workers can share the search for one flip.
func (s *Spec) CanShardCandidates() bool {
	return s.Method.IsNettack() && s.Knowledge == 0 && s.Audit == nil && !s.Cumulative
}

func (s *Spec) validateMethod() error {
	switch {
	case !methodNames.has(s.Method):
		return Invalidf("the method is %v", s.Method)
	case !(s.Knowledge >= 0 && s.Knowledge <= 1):
		return Invalidf("a knowledge of %v is no share of the graph; it must be above 0 and at most 1", s.Knowledge)
	case s.Perturb != Edges && !s.Method.FlipsFeatures():
		return Invalidf("%v changes only edges", s.Method)
	case s.Method == RND && s.Only == RemoveOnly:
		return Invalidf("%v only adds edges", s.Method)
	case s.Method == NettackIn && len(s.Attackers) > 0:
		return Invalidf("%v draws its own attackers, so none can be named", s.Method)
	case s.Method == GFAttack && s.TargetClass != "":
		return Invalidf("%v knows no classes, so it cannot aim at one", s.Method)
	case s.Exhaustive && !s.Method.IsNettack():
		return Invalidf("%v has no shortlists, so an exhaustive scan does not apply", s.Method)
	case s.Cumulative && (s.Method != Nettack || s.Model != "" || s.Knowledge > 0):
		return Invalidf("a cumulative attack is plain Nettack, without a model or limited knowledge; to see what it does to a model, apply its flips and predict")
	case s.Plan == ShardCandidates && !s.CanShardCandidates():
		return Invalidf("only Nettack with full knowledge can shard the candidates; the other attacks are divided by target")
	default:
		return nil
	}
}

func (c Constraint) validate(name string, limit float64) error {
	switch {
	case !switchNames.has(c.Use):
		return Invalidf("the %s test is set to %v", name, c.Use)
	case !(c.Threshold >= 0 && c.Threshold < limit):
		return Invalidf("the %s test's threshold is %v; it must be above 0 and below %v", name, c.Threshold, limit)
	case c.Use == Off && c.Threshold != 0:
		return Invalidf("the %s test is off, so its threshold does not apply", name)
	}
	return nil
}
