package htmlreport

import (
	"fmt"
	"strings"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

// A fact is a named value, with a remark in small print.
type fact struct{ Name, Value, Remark string }

func (r *Report) facts() []fact {
	o, s := r.run.Job.Overview, r.run.Job.Spec
	facts := []fact{
		{"Graph", report.Count(o.Graph.Nodes, "node", "nodes"), strings.Join([]string{
			countEdges(o.Graph.Edges), report.Count(o.Graph.Features, "feature", "features"), report.Count(o.Graph.Classes, "class", "classes"),
		}, ", ")},
		accuracyFact("Surrogate's clean accuracy", o.Accuracy, "test nodes"),
	}
	if m := o.Model; m != nil {
		nodes := "test nodes"
		if m.AllNodes {
			nodes = "nodes, its training nodes included"
		}
		f := accuracyFact("Given model's clean accuracy", m.Accuracy, nodes)
		f.Remark += "; " + plain(m.Layers)
		facts = append(facts, f)
	}
	what := [...]string{spec.Edges: "edges", spec.Features: "features", spec.EdgesAndFeatures: "edges and features"}[s.Perturb]
	budget := fact{"Budget", s.Budget.String(), "flips of " + what + " for each target"}
	if n := len(s.Attackers); n > 0 {
		budget.Remark += ", at " + report.Count(n, "named node", "named nodes")
	} else if s.Influencers > 0 {
		budget.Remark += ", at up to " + report.Count(s.Influencers, "neighbour", "neighbours")
	}
	facts = append(facts, budget)
	if a := r.audit; a != nil {
		return append(facts, fact{"Trials", report.Number(r.results), report.Count(a.Splits, "split", "splits") + ", " + report.Count(a.Retrains, "retraining", "retrainings")})
	}
	return append(facts, fact{"Method", s.Method.String(), countTargets(r.results) + ", " + countFlips(r.flips) + " in all"})
}

func accuracyFact(name string, a spec.Accuracy, nodes string) fact {
	if a.Nodes == 0 {
		return fact{name, "unknown", "there is no labelled test node"}
	}
	return fact{name, percent(a.Correct), fmt.Sprintf("on %s %s; the most common class has %s", report.Number(a.Nodes), nodes, percent(a.Majority))}
}
