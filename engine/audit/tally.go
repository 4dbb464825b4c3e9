package audit

import (
	"cmp"
	"math"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Tally sums trials up.
type Tally struct {
	audit     spec.Audit
	threshold float64
	sums      map[pairing]spec.Verdict // whose shares and means are yet to be divided
	nodes     map[string]struct{}
}

type pairing struct {
	method spec.Method
	victim spec.Victim
}

// NewTally returns an empty tally for the spec of an audit on a graph of so many nodes.
func NewTally(s spec.Spec, nodes int) *Tally {
	t := &Tally{
		audit: s.FullAudit(), threshold: cmp.Or(s.DegreeTest.Threshold, spec.DefaultDegreeThreshold),
		sums: map[pairing]spec.Verdict{}, nodes: map[string]struct{}{},
	}
	if s.DegreeTest.Use == spec.Auto && !s.TestsDegrees(nodes) { // on so small a graph it means nothing
		t.threshold = math.Inf(1)
	}
	return t
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Add counts a result, which must have a trial.
func (t *Tally) Add(r spec.Result) {
	trial := r.Trial
	key := pairing{trial.Method, trial.Victim}
	sum := t.sums[key]
	sum.Trials++
	sum.Accuracy += trial.Accuracy
	sum.Majority += trial.Majority
	sum.Clean += float64(oneIf(trial.Clean > 0))
	sum.Evasion += float64(oneIf(trial.Evasion > 0))
	sum.Control += float64(oneIf(trial.Control > 0))
	sum.Poisoning += float64(oneIf(trial.Poisoning > 0))
	if trial.Retrain == 0 {
		sum.Attacks++
		sum.Flips += float64(len(r.Flips))
		sum.Blocked += oneIf(r.Stop.CutShort())
		sum.Noticeable += oneIf(trial.DegreeStatistic >= t.threshold)
		sum.DegreeStatistic = max(sum.DegreeStatistic, trial.DegreeStatistic)
	}
	t.sums[key], t.nodes[r.Target] = sum, struct{}{}
}

// Verdicts returns one for each method and victim. Every trial must have been added.
func (t *Tally) Verdicts() (verdicts []spec.Verdict) {
	for _, method := range t.audit.Methods {
		for _, victim := range t.audit.Victims {
			v := t.sums[pairing{method, victim}]
			v.Method, v.Victim = method, victim
			share := func(count float64) (float64, spec.Interval) {
				return count / float64(v.Trials), wilson(count/float64(v.Trials), float64(len(t.nodes)))
			}
			v.Clean, v.CleanInterval = share(v.Clean)
			v.Evasion, v.EvasionInterval = share(v.Evasion)
			v.Control, v.ControlInterval = share(v.Control)
			v.Poisoning, v.PoisoningInterval = share(v.Poisoning)
			v.Accuracy, v.Majority, v.Flips = v.Accuracy/float64(v.Trials), v.Majority/float64(v.Trials), v.Flips/float64(v.Attacks)
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

// wilson returns the 95% score interval of a share of n. Unlike the mean ± two standard errors, it
// does not shrink to a point when the share is 0 or 1.
func wilson(share, n float64) spec.Interval {
	const z = 1.959963984540054
	center, spread := share+z*z/(2*n), float64(z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n)))
	return spec.Interval{min(share, max(0, (center-spread)/(1+z*z/n))), max(share, min(1, (center+spread)/(1+z*z/n)))}
}
