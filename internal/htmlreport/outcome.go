package htmlreport

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// An outcome is one attack on one target. In an audit, its Trial is the mean over a victim's retrainings.
type outcome struct {
	spec.Result
	method spec.Method
}

// blocked reports whether the attack was cut short, so that its margin is no sign of robustness.
// Breaking the judge does not excuse an attack in an audit, where the victim may need more flips.
func (o outcome) blocked() bool {
	return o.Status == spec.Blocked || o.Trial != nil && o.Stop.CutShort()
}

// telling is highest for a confident, well-connected target that few flips broke. Targets that
// were not broken score below zero, the nearest misses first.
func (o outcome) telling() float64 {
	weigh := func(margin float64, flips int) float64 {
		return math.Log1p(max(margin, 0)) * math.Log1p(float64(o.Degree)) / float64(max(flips, 1))
	}
	switch t := o.Trial; {
	case t != nil && t.Control > 0 && t.Poisoning <= 0:
		return weigh(t.Control, len(o.Flips))
	case t != nil && t.Control > 0:
		return -t.Poisoning
	case t == nil && o.Status == spec.Broken:
		return weigh(o.MarginBefore, *o.FlipsToBreak)
	case t == nil && o.Status == spec.Survived:
		return -o.MarginAfter
	default:
		return math.Inf(-1)
	}
}

// trialSums holds the attacks of one split and victim until their last retraining.
type trialSums map[attackKey]trialSum

type attackKey struct {
	target string
	method spec.Method
}

type trialSum struct{ trials, clean, evasion, control, poisoning float64 }

// mean adds a trial. At an attack's last retraining it returns the mean, and before that nil.
func (sums trialSums) mean(r spec.Result, retrains int) *spec.Trial {
	t := *r.Trial
	key := attackKey{r.Target, t.Method}
	s := sums[key]
	s = trialSum{s.trials + 1, s.clean + t.Clean, s.evasion + t.Evasion, s.control + t.Control, s.poisoning + t.Poisoning}
	if t.Retrain < retrains-1 {
		sums[key] = s
		return nil
	}
	delete(sums, key)
	t.Clean, t.Evasion, t.Control, t.Poisoning = s.clean/s.trials, s.evasion/s.trials, s.control/s.trials, s.poisoning/s.trials
	return &t
}
