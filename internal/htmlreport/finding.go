package htmlreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

// A finding is the outcome of a run in plain words.
type finding struct {
	Headline string
	Details  []string
}

func (r *Report) finding() finding {
	switch {
	case r.results == 0:
		return finding{Headline: "The run has no results"}
	case r.audit != nil:
		return r.auditFinding()
	default:
		return r.attackFinding()
	}
}

func (r *Report) attackFinding() finding {
	var summary strings.Builder
	r.tally.Write(&summary)
	f := finding{Details: slices.Collect(strings.Lines(summary.String()))}
	s := &r.successes[0]
	switch right := s.all.tried + s.blocked; {
	case right == 0:
		f.Headline = fmt.Sprintf("There was nothing to break: %s got no target right at first", r.judge())
	case r.flips == 0:
		f.Headline = fmt.Sprintf("No flip was made, so this run says nothing about %s", r.judge())
	case s.all.tried == 0:
		f.Headline = fmt.Sprintf("Every attack was blocked, so this run says nothing about %s", r.judge())
	case s.all.broken == 0:
		f.Headline = fmt.Sprintf("The attack did not fool %s on any of %s", r.judge(), countTargets(right))
	default:
		f.Headline = fmt.Sprintf("The attack fooled %s on %s of %s, with a median of %s",
			r.judge(), report.Number(s.all.broken), countTargets(right), countFlips(s.medianFlips()))
		if one := s.toBreak[1]; one > 0 {
			f.Details = slices.Insert(f.Details, 1, fmt.Sprintf("A single flip was enough for %s.", countTargets(one)))
		}
	}
	if s.blocked > 0 && s.all.tried > 0 {
		f.Headline += fmt.Sprintf("; %s blocked", report.Count(s.blocked, "was", "were"))
	}
	return f
}

func (r *Report) auditFinding() finding {
	var f finding
	var worst spec.Verdict // of the victim that poisoning costs the most
	for _, victim := range r.audit.Victims {
		verdicts := slices.DeleteFunc(slices.Clone(r.verdicts), func(v spec.Verdict) bool { return v.Victim != victim })
		if len(verdicts) == 0 {
			return finding{Headline: "The audit did not finish, so it has no verdict"}
		}
		evaded := slices.MinFunc(verdicts, func(a, b spec.Verdict) int { return cmp.Compare(a.Evasion, b.Evasion) })
		poisoned := slices.MinFunc(verdicts, func(a, b spec.Verdict) int { return cmp.Compare(a.Poisoning, b.Poisoning) })
		f.Details = append(f.Details, fmt.Sprintf("For %s (%s), the strongest evasion is by %v and leaves %s of the targets correct, against %s before. "+
			"The strongest poisoning is by %v and leaves %s, against %s after clean training.",
			victimName(victim), r.accuracyOf(evaded), methodsWhere(verdicts, func(v spec.Verdict) bool { return v.Evasion == evaded.Evasion }), percent(evaded.Evasion), percent(evaded.Clean),
			methodsWhere(verdicts, func(v spec.Verdict) bool { return v.Poisoning == poisoned.Poisoning }), percent(poisoned.Poisoning), percent(poisoned.Control)))
		if worst.Victim == "" || poisoned.Control-poisoned.Poisoning > worst.Control-worst.Poisoning {
			worst = poisoned
		}
	}
	for _, v := range r.verdicts {
		if v.Blocked > 0 && v.Victim == worst.Victim {
			f.Details = append(f.Details, fmt.Sprintf("Blocked: %s of the %s attacks by %v. The shares still correct include them, and so overstate robustness.",
				report.Number(v.Blocked), report.Number(v.Attacks), v.Method))
		}
	}
	switch {
	case !slices.ContainsFunc(r.verdicts, func(v spec.Verdict) bool { return v.Clean > 0 || v.Control > 0 }):
		f.Headline = "There was nothing to break: no victim got a target right at first"
	case r.flips == 0:
		f.Headline = "No flip was made, so this audit says nothing about robustness"
	case !slices.ContainsFunc(r.verdicts, func(v spec.Verdict) bool { return !v.Weak() }):
		f.Headline = "No victim does much better than naming the most common class, so this audit says little"
	default:
		f.Headline = fmt.Sprintf("Poisoned by %v, %s gets %s of %s right, against %s without an attack",
			worst.Method, victimName(worst.Victim), percent(worst.Poisoning), countTargets(worst.Attacks), percent(worst.Control))
		if worst.Blocked > 0 {
			f.Headline += fmt.Sprintf("; %s blocked", report.Count(worst.Blocked, "attack was", "attacks were"))
		}
	}
	return f
}

func (r *Report) accuracyOf(v spec.Verdict) string {
	switch m := r.run.Job.Overview.Model; {
	case !v.Tested():
		return "accuracy unknown"
	case v.Victim == spec.GivenModel && m != nil && m.AllNodes:
		return "accuracy on all labelled nodes " + percent(v.Accuracy)
	default:
		return "test accuracy " + percent(v.Accuracy)
	}
}

// methodsWhere names the methods that tie.
func methodsWhere(verdicts []spec.Verdict, holds func(spec.Verdict) bool) string {
	var names []string
	for _, v := range verdicts {
		if holds(v) {
			names = append(names, v.Method.String())
		}
	}
	return strings.Join(names, " or ")
}

// notes are what sets this run apart, and must be seen with the finding.
func (r *Report) notes() []string {
	o := r.run.Job.Overview
	var notes []string
	if r.results < o.Targets {
		notes = append(notes, fmt.Sprintf("This report covers only %s of the job's %s results.", report.Number(r.results), report.Number(o.Targets)))
	}
	notes = append(notes, report.VerdictNotes(r.verdicts)...)
	for _, note := range slices.Backward(o.Notes) { // which begin with routine cleaning, and end with the gravest
		notes = append(notes, plain(note))
	}
	return notes
}

// caveats are what no run of this kind can show.
func (r *Report) caveats() []string {
	var caveats []string
	switch {
	case r.audit != nil:
		caveats = append(caveats, "The figures hold for these victims and this budget. Another architecture, training or defence may fare differently.")
	case r.run.Job.Overview.Model != nil:
		caveats = append(caveats, "The model's weights stay fixed (evasion). To see what the flips do if it is trained on them (poisoning), run graphsiege audit.")
	default:
		caveats = append(caveats, "A fooled surrogate is only a hint about your own model. To test trained models, run graphsiege audit.")
	}
	caveats = append(caveats, "A target that survives is not proven robust, and a better search may break one with fewer flips.")
	if r.blocked {
		caveats = append(caveats, "A blocked attack was cut short: no flip was allowed, or it had no attacker or no surrogate. That is no sign of robustness.")
	}
	if t := r.run.Job.Spec.Targets; len(t.IDs) == 0 && t.Random == 0 && t.Set == spec.Paper {
		caveats = append(caveats, "The targets are chosen as in the Nettack paper: the surrogate's surest, its least sure and some at random. They are no fair sample of the graph.")
	}
	return caveats
}
