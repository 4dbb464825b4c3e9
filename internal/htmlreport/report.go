// Package htmlreport sums up an attack or an audit as one self-contained web page, and as plots.
//
// The judge is the model whose margins and statuses the results hold: the user's if one is given,
// and else the surrogate. Statistics cover every result. Dots, rows and pictures are bounded
// selections, which the page states. The package reads no clock, so the same run gives the same bytes.
package htmlreport

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

// A Run is what a report knows before the results.
type Run struct {
	Graph   *graph.Graph // the clean graph as the job saw it
	Name    string       // what the user calls the graph
	Job     spec.Job     // with Overview and Spec set
	Command []string     // the arguments that repeat the run, from "graphsiege"; may be empty
}

// A Report gathers the results of a run. It is not safe for concurrent use.
type Report struct {
	run      Run
	audit    *spec.Audit // nil for an attack
	verdicts []spec.Verdict

	results, flips int
	blocked        bool // some attack was
	tally          report.Tally
	trials         trialSums
	successes      []success // by method
	margins        map[columnKey]*column
	degrees        degreeChange
	table          table
	pictured       best[outcome]
}

// New returns a report without results.
func New(r Run) *Report {
	rep := &Report{
		run:      r,
		audit:    r.Job.Overview.Audit,
		trials:   trialSums{},
		margins:  map[columnKey]*column{},
		degrees:  degreeChange{graph: r.Graph, cumulative: r.Job.Spec.Cumulative, gains: map[int32]int{}},
		table:    newTable(r.Job.Seed),
		pictured: best[outcome]{limit: mostPictures},
	}
	for _, method := range rep.methods() {
		rep.successes = append(rep.successes, success{method: method, toBreak: map[int]int{}})
	}
	return rep
}

// Add takes the next result. It may keep the result's slices, which must not change afterwards.
func (r *Report) Add(result spec.Result) {
	r.results++
	o := outcome{Result: result, method: r.run.Job.Spec.Method}
	if r.audit != nil {
		if o.Trial = r.trials.mean(result, r.audit.Retrains); o.Trial == nil {
			return
		}
		o.method = o.Trial.Method
	}
	r.addMargins(o)
	r.table.add(o)
	if r.audit != nil && o.Trial.Victim != r.audit.Victims[0] {
		return // every victim meets the same attack
	}
	r.flips += len(o.Flips)
	r.blocked = r.blocked || o.blocked()
	r.tally.Add(o.Result)
	r.successes[slices.Index(r.methods(), o.method)].add(o.Result)
	r.degrees.add(o)
	if len(o.Flips) > 0 {
		r.pictured.offer(o.telling(), func() outcome { return o })
	}
}

// Finish follows the last result. An attack has no verdicts.
func (r *Report) Finish(verdicts []spec.Verdict) { r.verdicts = verdicts }

func (r *Report) methods() []spec.Method {
	if r.audit != nil {
		return r.audit.Methods
	}
	return []spec.Method{r.run.Job.Spec.Method}
}

func (r *Report) judge() string {
	if r.run.Job.Overview.Model != nil {
		return "the given model"
	}
	return "the surrogate"
}
