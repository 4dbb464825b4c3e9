package htmlreport

import (
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

// A degreeChange follows the degrees of one attacked graph. A cumulative attack has only one. Any
// other has one for each target, and the one with the most flipped edges stands for them.
type degreeChange struct {
	graph      *graph.Graph
	cumulative bool

	edgeFlips int
	gains     map[int32]int
	cause     outcome // unless cumulative
}

func (d *degreeChange) add(o outcome) {
	edgeFlips := 0
	for _, f := range o.Flips {
		if f.Kind.OfEdge() {
			edgeFlips++
		}
	}
	if !d.cumulative {
		if edgeFlips <= d.edgeFlips {
			return
		}
		d.edgeFlips, d.cause = 0, o
		clear(d.gains)
	}
	d.edgeFlips += edgeFlips
	for _, f := range o.Flips {
		if !f.Kind.OfEdge() {
			continue
		}
		gain := -1
		if f.Kind == spec.AddEdge {
			gain = 1
		}
		for _, id := range []string{f.Node, f.Other} {
			if v, found := d.graph.Lookup(id); found {
				d.gains[v] += gain
			}
		}
	}
}

// histograms count the nodes of each degree.
func (d *degreeChange) histograms() (before, after map[int]int) {
	before = map[int]int{}
	for v := range int32(d.graph.Nodes()) {
		before[d.graph.Degree(v)]++
	}
	after = maps.Clone(before)
	for v, gain := range d.gains {
		after[d.graph.Degree(v)]--
		after[d.graph.Degree(v)+gain]++
	}
	return before, after
}

// atLeast returns, for each degree above 0 that occurs, how many nodes have that or more, as logarithms.
func atLeast(histogram map[int]int) plotter.XYs {
	var xys plotter.XYs
	nodes := 0
	for _, degree := range slices.Backward(slices.Sorted(maps.Keys(histogram))) {
		if degree > 0 && histogram[degree] > 0 {
			nodes += histogram[degree]
			xys = append(xys, plotter.XY{X: logOf(degree), Y: logOf(nodes)})
		}
	}
	return xys
}

func (r *Report) degreeSection() section {
	d := &r.degrees
	s := section{Title: "Degrees before and after"}
	var changed string
	switch {
	case d.edgeFlips == 0 && d.graph.Edges() == 0:
		return s
	case d.edgeFlips == 0:
		s.Text = "No edge was flipped, so every degree stays as it is."
	case d.cumulative:
		changed = "after all targets"
		s.Text = fmt.Sprintf("The attack is cumulative, so “after” is the graph that the last target left, with %s in all.", report.Count(d.edgeFlips, "edge flip", "edge flips"))
	default:
		changed = "after the largest single attack"
		s.Text = fmt.Sprintf("Each target is attacked on its own copy of the graph. “After” is the copy with the most changed edges: "+
			"that of target %s, where %v flipped %s.", short(d.cause.Target, inProse), d.cause.method, countEdges(d.edgeFlips))
	}
	chart := newChart("Degree (log scale)", "Nodes of at least that degree (log scale)")
	p := Plot{Name: "degrees", title: "Distribution of degrees", size: chartSize, body: chart.Draw}
	before, after := d.histograms()
	lines := []*plotter.Line{{XYs: atLeast(before), StepStyle: plotter.PostStep, LineStyle: stroke(pale, 4)}}
	p.legend = []legendEntry{lineEntry("clean", lines[0].LineStyle)}
	if changed != "" {
		s.Text += " Where the lines coincide, the distribution does not give the attack away; other checks may."
		lines = append(lines, &plotter.Line{XYs: atLeast(after), StepStyle: plotter.PostStep, LineStyle: stroke(palette[0], 1.2)})
		p.legend = append(p.legend, lineEntry(changed, lines[1].LineStyle))
	}
	for _, line := range lines {
		if len(line.XYs) > 0 {
			// Degrees fall along the line. End it at 1, so that a graph of one degree has a line too.
			line.XYs = append(line.XYs, plotter.XY{X: logOf(1), Y: line.XYs[len(line.XYs)-1].Y})
			chart.Add(line)
		}
	}
	showCounts(&chart.X)
	showCounts(&chart.Y)
	s.Plots = []Plot{p}
	return s
}
