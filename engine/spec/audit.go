package spec

import (
	"cmp"
	"slices"
	"strings"
)

// An Audit asks whether attacks carry over to trained models. For each split it attacks the targets
// by each method, and then runs a [Trial] of every attack for each victim and retraining.
type Audit struct {
	// Methods defaults to nettack, and those of nettack-in, fga and rnd that the spec allows.
	Methods []Method `json:"methods,omitempty"`
	// Victims defaults to [GivenModel] if the spec has a model, and else to [GCN].
	Victims []Victim `json:"victims,omitempty"`
	// Splits defaults to 3. Split i is the attack of the spec's seed plus i.
	Splits int `json:"splits,omitempty"`
	// Retrains is how often each victim is trained on each graph. It defaults to 3.
	Retrains int `json:"retrains,omitempty"`
}

// A Victim is a model that an audit trains and attacks.
type Victim string

// The values of Victim.
const (
	GCN  Victim = "gcn"
	SGC  Victim = "sgc"
	SAGE Victim = "sage"
	GAT  Victim = "gat"
	// GivenModel is [Spec.Model]. Evasion uses its weights, and poisoning trains its layers afresh.
	GivenModel Victim = "model"
)

var victims = []Victim{GCN, SGC, SAGE, GAT, GivenModel}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (v *Victim) UnmarshalText(text []byte) error {
	*v = Victim(strings.ToLower(strings.TrimSpace(string(text))))
	return v.validate()
}

func (v Victim) validate() error {
	if !slices.Contains(victims, v) {
		return Invalidf("%.40q is not one of the victims %v", v, victims)
	}
	return nil
}

// A Trial is what one attack did to one training of a victim. Its margins are the paper's: the
// probability of the target's class minus the largest other, so above zero means correct.
type Trial struct {
	Split   int    `json:"split"`
	Method  Method `json:"method"`
	Victim  Victim `json:"victim"`
	Retrain int    `json:"retrain"`
	// Accuracy is the victim's on the test nodes of the clean graph, and Majority that of naming
	// their most common class.
	Accuracy float64 `json:"accuracy"`
	Majority float64 `json:"majority"`
	// Clean and Evasion are the victim's margins before and after the flips, with its weights fixed.
	Clean   float64 `json:"clean"`
	Evasion float64 `json:"evasion"`
	// Control and Poisoning are its margins after training from one seed on the clean and on the
	// changed graph. Control equals Clean, except for [GivenModel].
	Control   float64 `json:"control"`
	Poisoning float64 `json:"poisoning"`
	// DegreeStatistic is what the degree test compares with its threshold, after all the flips.
	DegreeStatistic float64 `json:"degree_statistic"`
}

// A Verdict sums up the trials of one method and one victim.
type Verdict struct {
	Method Method `json:"method"`
	Victim Victim `json:"victim"`
	// Clean, Evasion, Control and Poisoning are the shares of trials whose target is still correct.
	Clean     float64 `json:"clean"`
	Evasion   float64 `json:"evasion"`
	Control   float64 `json:"control"`
	Poisoning float64 `json:"poisoning"`
	// The intervals are Wilson's at 95%. Retrainings are not independent, so each node counts once.
	CleanInterval     Interval `json:"clean_interval"`
	EvasionInterval   Interval `json:"evasion_interval"`
	ControlInterval   Interval `json:"control_interval"`
	PoisoningInterval Interval `json:"poisoning_interval"`
	// Accuracy and Majority are the means of the trials'.
	Accuracy float64 `json:"accuracy"`
	Majority float64 `json:"majority"`
	// Attacks counts the targets of all splits, and Trials their retrainings.
	Attacks int `json:"attacks"`
	Trials  int `json:"trials"`
	// Flips is the mean for an attack.
	Flips float64 `json:"flips"`
	// Blocked counts the attacks that were cut short, and so say little about the victim.
	Blocked int `json:"blocked"`
	// Noticeable counts the attacks that fail the degree test, and DegreeStatistic is its highest value.
	Noticeable      int     `json:"noticeable"`
	DegreeStatistic float64 `json:"degree_statistic"`
}

// Weak reports whether the victim barely beats naming the most common class. Such a model may be
// hard to move, and that is no robustness.
func (v Verdict) Weak() bool { return v.Tested() && weak(v.Accuracy, v.Majority) }

// Tested reports whether the split had a labelled test node, without which Accuracy says nothing.
func (v Verdict) Tested() bool { return v.Majority > 0 }

// An Interval is a lower and an upper bound.
type Interval [2]float64

// FullAudit returns the spec's audit, which must not be nil, with its defaults filled in.
func (s *Spec) FullAudit() Audit {
	const splits, retrains = 3, 3
	a := *s.Audit
	a.Splits, a.Retrains = cmp.Or(a.Splits, splits), cmp.Or(a.Retrains, retrains)
	if len(a.Methods) == 0 {
		a.Methods = append([]Method{Nettack}, slices.DeleteFunc([]Method{NettackIn, FGA, RND}, func(m Method) bool {
			attack := s.Attack(0, m)
			return attack.validateMethod() != nil
		})...)
	}
	switch {
	case len(a.Victims) > 0:
	case s.Model != "":
		a.Victims = []Victim{GivenModel}
	default:
		a.Victims = []Victim{GCN}
	}
	return a
}

// Splits returns the number of splits, each with a surrogate of its own, that the job has.
func (s *Spec) Splits() int {
	if s.Audit == nil {
		return 1
	}
	return s.FullAudit().Splits
}

// Methods returns the method of an attack, or those of an audit.
func (s *Spec) Methods() []Method {
	if s.Audit == nil {
		return []Method{s.Method}
	}
	return s.FullAudit().Methods
}

// Attack returns the attack that the job makes by one of its methods on one of its splits.
func (s *Spec) Attack(split int, method Method) Spec {
	attack := *s
	attack.Audit, attack.Method, attack.Seed = nil, method, s.Seed+uint64(split)
	if s.Audit != nil && s.Targets.Random > 0 { // retraining would learn any other target's label
		attack.Targets.Set = Test
	}
	if s.Audit != nil && s.Perturb == EdgesAndFeatures && !method.FlipsFeatures() {
		attack.Perturb, attack.CooccurrenceTest = Edges, Constraint{}
	}
	return attack
}

func (s *Spec) validateAudit() error {
	a := s.FullAudit()
	switch {
	case a.Splits < 1 || a.Splits > MaxSplits:
		return Invalidf("%d splits is outside 1 to %d", a.Splits, MaxSplits)
	case a.Retrains < 1 || a.Retrains > MaxRetrains:
		return Invalidf("%d retrainings is outside 1 to %d", a.Retrains, MaxRetrains)
	case repeats(a.Methods) || repeats(a.Victims):
		return Invalidf("the audit lists a method or a victim twice")
	case repeats(s.Targets.IDs):
		return Invalidf("the audit lists a target twice")
	case slices.Contains(a.Victims, GivenModel) && s.Model == "":
		return Invalidf("the victim %q is the model that you give, and none is given", GivenModel)
	case !slices.Contains(a.Victims, GivenModel) && s.Model != "":
		return Invalidf("a model is given, but %q is not among the victims", GivenModel)
	case s.Method != Nettack:
		return Invalidf("an audit has its own list of methods")
	case s.Surrogate != "":
		return Invalidf("an audit trains a surrogate for each split, so none can be given")
	case s.UntilMisclassified:
		return Invalidf("an audit cannot stop at misclassification: the victims would get only the flips that fool another model, and look robust")
	case s.Cumulative || s.TargetClass != "" || s.Plan == ShardCandidates:
		return Invalidf("an audit cannot be cumulative, have a target class or shard the candidates")
	}
	faults := []error{s.Targets.validate()}
	for _, victim := range a.Victims {
		faults = append(faults, victim.validate())
	}
	for _, method := range a.Methods {
		attack := s.Attack(0, method)
		faults = append(faults, attack.Validate())
	}
	return cmp.Or(faults...)
}

func repeats[E cmp.Ordered](list []E) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(list)))) < len(list)
}
