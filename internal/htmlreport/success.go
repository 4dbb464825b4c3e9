package htmlreport

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

// degreeBins are those of Zügner et al., and one for isolated nodes.
var degreeBins = [...]struct {
	most int
	name string
}{{0, "0"}, {5, "1–5"}, {10, "6–10"}, {20, "11–20"}, {100, "21–100"}, {math.MaxInt, "above 100"}}

// A success counts what one method did to the targets that the judge got right at first.
type success struct {
	method   spec.Method
	all      rate
	byDegree [len(degreeBins)]rate
	toBreak  map[int]int // the broken, by the flips that it took
	blocked  int
}

// A rate leaves out the blocked targets, which would pass for robust ones.
type rate struct{ broken, tried int }

func (r rate) share() float64 { return float64(r.broken) / float64(max(r.tried, 1)) }

func (s *success) add(r spec.Result) {
	bin := 0
	for r.Degree > degreeBins[bin].most {
		bin++
	}
	switch r.Status {
	case spec.Broken:
		s.toBreak[*r.FlipsToBreak]++
		s.all.broken++
		s.byDegree[bin].broken++
		fallthrough
	case spec.Survived:
		s.all.tried++
		s.byDegree[bin].tried++
	case spec.Blocked:
		s.blocked++
	case spec.AlreadyWrong, spec.Undecided:
	}
}

// medianFlips is that of the broken targets, of which there must be one.
func (s *success) medianFlips() int {
	var flips, targets []float64
	for _, k := range slices.Sorted(maps.Keys(s.toBreak)) {
		flips, targets = append(flips, float64(k)), append(targets, float64(s.toBreak[k]))
	}
	return int(stat.Quantile(0.5, stat.Empirical, flips, targets))
}

// curve returns the share broken within k flips against log k, from 1 to last.
func (s *success) curve(last int) plotter.XYs {
	xys, within := plotter.XYs{}, rate{tried: s.all.tried}
	for k := 1; k <= last; k++ {
		if within.broken += s.toBreak[k]; k == 1 || k == last || s.toBreak[k] > 0 {
			xys = append(xys, plotter.XY{X: logOf(k), Y: within.share()})
		}
	}
	return xys
}

func (r *Report) successSection() (section, error) {
	s := section{Title: "What it takes"}
	if !slices.ContainsFunc(r.successes, func(s success) bool { return s.all.tried > 0 }) {
		return s, nil
	}
	s.Text = fmt.Sprintf("The share broken, of the targets that %s got right at first. Blocked targets are left out. "+
		"Each target has a budget (%v), so a curve also flattens where budgets run out.", r.judge(), r.run.Job.Spec.Budget)
	if r.audit != nil {
		s.Text += fmt.Sprintf(" These plots go by the margins of %s as it was attacked, and not by the retrained victims above.", r.judge())
	}
	byDegree, err := r.successByDegree()
	s.Plots = []Plot{r.successByBudget(), byDegree}
	return s, err
}

func (r *Report) successByBudget() Plot {
	last := 4
	for _, s := range r.successes {
		for k := range s.toBreak {
			last = max(last, k)
		}
	}
	chart := newChart("Flips (log scale)", "Broken within that many flips")
	p := Plot{Name: "success-by-budget", title: "Success against " + r.judge() + ", by flips", size: chartSize, body: chart.Draw}
	// Dashes keep apart the lines that coincide, and all of them in black and white.
	dashes := [][]vg.Length{nil, {5, 2}, {1.5, 1.5}, {7, 2, 1.5, 2}}
	for i, s := range r.successes {
		if s.all.tried > 0 {
			style := stroke(methodColour(i), 1.6, dashes[i%len(dashes)]...)
			chart.Add(&plotter.Line{XYs: s.curve(last + 1 + last/8), StepStyle: plotter.PostStep, LineStyle: style})
			p.legend = append(p.legend, lineEntry(fmt.Sprintf("%v (%s)", s.method, countTargets(s.all.tried)), style))
		}
	}
	showCounts(&chart.X)
	showShares(&chart.Y)
	return p
}

func (r *Report) successByDegree() (Plot, error) {
	var bins []int
	var names []string
	for bin := range degreeBins {
		if slices.ContainsFunc(r.successes, func(s success) bool { return s.byDegree[bin].tried > 0 }) {
			bins, names = append(bins, bin), append(names, degreeBins[bin].name)
		}
	}
	chart := newChart("Degree of the target", "Broken")
	p := Plot{Name: "success-by-degree", title: "Success against " + r.judge() + ", by degree", size: chartSize, body: chart.Draw}
	methods := len(r.successes)
	width := min(32, 0.65*chartSize.X/vg.Length(len(bins)*methods))
	for i, s := range r.successes {
		var shares plotter.Values
		counts := &plotter.Labels{Offset: vg.Point{X: width * vg.Length(2*i+1-methods) / 2, Y: 2}}
		for x, bin := range bins {
			tried := s.byDegree[bin]
			shares = append(shares, tried.share())
			text, letters := report.Number(tried.broken)+"\nof "+report.Number(tried.tried), lettering(8, draw.XCenter, draw.YBottom)
			if methods > 1 {
				text, letters = fmt.Sprintf("%d/%d", tried.broken, tried.tried), lettering(min(8, width), draw.XLeft, draw.YCenter)
				letters.Rotation = math.Pi / 2
			}
			counts.XYs = append(counts.XYs, plotter.XY{X: float64(x), Y: tried.share()})
			counts.Labels, counts.TextStyle = append(counts.Labels, text), append(counts.TextStyle, letters)
		}
		bars, err := plotter.NewBarChart(shares, width)
		if err != nil {
			return p, fmt.Errorf("plotting success by degree: %w", err)
		}
		bars.Color, bars.LineStyle, bars.Offset = methodColour(i), stroke(white, 0.5), counts.Offset.X
		chart.Add(bars, counts)
		p.legend = append(p.legend, glyphEntry(s.method.String(), draw.GlyphStyle{Color: bars.Color, Radius: 4, Shape: draw.BoxGlyph{}}))
	}
	nameColumns(&chart.X, names)
	showShares(&chart.Y)
	return p, nil
}
