package htmlreport

import (
	"cmp"
	"fmt"
	"strconv"

	"gonum.org/v1/plot/vg"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

const mostPictures = 12

// A picture tells the story of one attack.
type picture struct {
	Choice string // its line in the list to pick from
	Plot   Plot
	Story  []string
	Before float64
	Steps  []step
	Notes  []string
}

// A step is a flip in words.
type step struct {
	Text   string
	Margin float64
	Breaks bool
}

func (r *Report) pictures() ([]picture, error) {
	var pictures []picture
	for _, o := range r.pictured.items() {
		p, err := r.picture(o)
		if err != nil {
			return nil, err
		}
		pictures = append(pictures, p)
	}
	return pictures, nil
}

func (r *Report) picture(o outcome) (picture, error) {
	g, flips := r.run.Graph, o.Flips[:min(len(o.Flips), mostFlipsDrawn)]
	n := newNeighbourhood(g, o.Target, flips)
	if n == nil {
		return picture{}, fmt.Errorf("the attack on target %.40q names a node that the graph lacks: %w", o.Target, graph.ErrOtherGraph)
	}
	d, target := newDrawing(n, flips), short(o.Target, inProse)
	p := picture{
		Choice: fmt.Sprintf("%s (degree %s, %s)", target, report.Number(o.Degree), fate(o.Result)),
		Plot: Plot{
			Name: "neighbourhood", title: fmt.Sprintf("Target %s under %v", short(o.Target, 2*inPicture), o.method),
			legend: d.legend(), size: vg.Point{X: 380, Y: 380}, body: d.draw,
		},
		Story: []string{fmt.Sprintf("Target %s, with the ring, is of class %s and has %s. For %s, it is %s.",
			target, short(o.Label, inProse), report.Count(o.Degree, "neighbour", "neighbours"), r.judge(), fate(o.Result))},
		Before: o.MarginBefore,
	}
	if t := o.Trial; t != nil {
		p.Choice = fmt.Sprintf("%s (degree %s, %v, split %d)", target, report.Number(o.Degree), o.method, t.Split)
		p.Story = append(p.Story, fmt.Sprintf("For %s, its mean margin goes from %s to %s under evasion, and from %s to %s under poisoning.",
			victimName(t.Victim), signed(t.Clean), signed(t.Evasion), signed(t.Control), signed(t.Poisoning)))
	}
	for i, f := range flips {
		p.Steps = append(p.Steps, step{describe(f), f.Margin, o.Status == spec.Broken && *o.FlipsToBreak == i+1})
	}
	if len(flips) < len(o.Flips) {
		p.Notes = append(p.Notes, fmt.Sprintf("These are the first %d of %s; the last leaves a margin of %s.", len(flips), countFlips(len(o.Flips)), signed(o.MarginAfter)))
	}
	if n.hidden > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("The picture leaves out %s of the target's %s neighbours.", report.Number(n.hidden), report.Number(o.Degree)))
	}
	if r.run.Job.Spec.Cumulative {
		p.Notes = append(p.Notes, "The flips of earlier targets are not drawn.")
	}
	return p, nil
}

func fate(r spec.Result) string {
	switch r.Status {
	case spec.Broken:
		return "broken by " + countFlips(*r.FlipsToBreak)
	case spec.Survived:
		return "not broken by " + countFlips(len(r.Flips))
	case spec.Blocked:
		return "blocked after " + countFlips(len(r.Flips))
	default:
		return statusName(r.Status) + " before any flip"
	}
}

func describe(f spec.Flip) string {
	verb, link := "Remove", "from"
	if f.Kind.Adds() {
		verb, link = "Add", "to"
	}
	if f.Kind.OfEdge() {
		return fmt.Sprintf("%s edge %s – %s", verb, short(f.Node, inProse), short(f.Other, inProse))
	}
	return fmt.Sprintf("%s feature %s %s %s", verb, short(cmp.Or(f.FeatureName, strconv.Itoa(*f.Feature)), inProse), link, short(f.Node, inProse))
}
