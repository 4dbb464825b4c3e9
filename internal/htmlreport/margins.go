package htmlreport

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/graphsiege/graphsiege/engine/spec"
)

const mostDots = 400

// A threat says when the victim meets the flips: after its training, or before.
type threat string

const (
	evasion   threat = "evasion"
	poisoning threat = "poisoning"
)

// A columnKey names a column of a margin plot. An attack's columns have no victim.
type columnKey struct {
	victim spec.Victim
	threat threat
	clean  bool
	method spec.Method // unless clean
}

// A column holds a margin for each target.
type column struct{ margins, blocked plotter.Values }

func (r *Report) column(key columnKey) *column {
	if r.margins[key] == nil {
		r.margins[key] = new(column)
	}
	return r.margins[key]
}

func (r *Report) addMargins(o outcome) {
	add := func(victim spec.Victim, t threat, before, after float64) {
		if o.method == r.methods()[0] { // every method starts from the same margin
			c := r.column(columnKey{victim: victim, threat: t, clean: true})
			c.margins = append(c.margins, before)
		}
		if c := r.column(columnKey{victim: victim, threat: t, method: o.method}); o.blocked() {
			c.blocked = append(c.blocked, after)
		} else {
			c.margins = append(c.margins, after)
		}
	}
	if t := o.Trial; t != nil {
		add(t.Victim, evasion, t.Clean, t.Evasion)
		add(t.Victim, poisoning, t.Control, t.Poisoning)
	} else {
		add("", evasion, o.MarginBefore, o.MarginAfter)
	}
}

// marginSection follows Figure 3 of Zügner et al.
func (r *Report) marginSection() (section, error) {
	s := section{Title: "Margins"}
	if r.results == 0 {
		return s, nil
	}
	s.Text = "A margin is the lead of a target's class over the next: below zero, the target is misclassified. Each dot is a target"
	victims, threats := []spec.Victim{""}, []threat{evasion}
	if r.audit != nil {
		victims, threats = r.audit.Victims, []threat{evasion, poisoning}
		s.Text += " of one split, averaged over the retrainings"
	}
	s.Text += ". A box spans the middle half, with a line at the median and whiskers at the 1st and 99th percentiles."
	if len(r.column(columnKey{victim: victims[0], threat: evasion, clean: true}).margins) > mostDots {
		s.Text += fmt.Sprintf(" The boxes cover all results; the dots are a seeded sample of up to %d a column.", mostDots)
	}
	for _, victim := range victims {
		for _, t := range threats {
			p, err := r.marginPlot(victim, t)
			if err != nil {
				return s, fmt.Errorf("plotting the margins: %w", err)
			}
			s.Plots = append(s.Plots, p)
		}
	}
	return s, nil
}

func (r *Report) marginPlot(victim spec.Victim, t threat) (Plot, error) {
	chart := newChart("", "Logit margin")
	p := Plot{Name: "margins", title: "Margins of " + r.judge(), size: chartSize, body: chart.Draw}
	if r.audit != nil {
		p.Name, p.title = fmt.Sprintf("margins-%s-%s", victim, t), fmt.Sprintf("Margins of %s under %s", victimName(victim), t)
		chart.Y.Label.Text, chart.Y.Min, chart.Y.Max = "Probability margin", -1, 1
	}
	names := []string{"clean"}
	if err := r.drawColumn(chart, r.column(columnKey{victim: victim, threat: t, clean: true}), 0, grey); err != nil {
		return p, err
	}
	for i, method := range r.methods() {
		c := r.column(columnKey{victim: victim, threat: t, method: method})
		if err := r.drawColumn(chart, c, i+1, methodColour(i)); err != nil {
			return p, err
		}
		names = append(names, method.String())
		if len(c.blocked) > 0 {
			p.legend = []legendEntry{glyphEntry("blocked: cut short, and left out of the box", blockedGlyph())}
		}
	}
	chart.Add(&plotter.Line{XYs: plotter.XYs{{X: -0.5}, {X: float64(len(names)) - 0.5}}, LineStyle: stroke(ink, 0.75, 4, 3)})
	nameColumns(&chart.X, names)
	chart.Y.Tick.Marker = plot.TickerFunc(ticksThroughZero)
	if len(names) > 6 {
		letters := &chart.X.Tick.Label
		letters.Rotation, letters.XAlign = math.Pi/6, draw.XRight
	}
	return p, nil
}

func blockedGlyph() draw.GlyphStyle {
	return draw.GlyphStyle{Color: ink, Radius: 2.5, Shape: draw.CrossGlyph{}}
}

func (r *Report) drawColumn(chart *plot.Plot, c *column, position int, colour color.NRGBA) error {
	colour.A = 0x90
	chart.Add(
		&plotter.Scatter{XYs: c.dots(c.margins, position, r.run.Job.Seed), GlyphStyle: disc(colour, 1.8)},
		&plotter.Scatter{XYs: c.dots(c.blocked, position, r.run.Job.Seed), GlyphStyle: blockedGlyph()},
	)
	if len(c.margins) == 0 {
		return nil
	}
	width := chartSize.X / 2 / vg.Length(len(r.methods())+1)
	box, err := plotter.NewBoxPlot(width, float64(position), c.margins)
	if err != nil {
		return err
	}
	// A large run has thousands of outliers, and hubs whose margins would flatten the rest.
	slices.Sort(box.Values)
	box.Min, box.Max = stat.Quantile(0.01, stat.Empirical, box.Values, nil), stat.Quantile(0.99, stat.Empirical, box.Values, nil)
	box.Outside, box.AdjLow, box.AdjHigh = nil, box.Min, box.Max
	box.BoxStyle, box.WhiskerStyle, box.MedianStyle, box.CapWidth = stroke(ink, 0.6), stroke(ink, 0.6), stroke(ink, 1.6), width/4
	chart.Add(box)
	return nil
}

// dots scatters a sample of one of c's lists, by Knuth's Algorithm S. The lists share mostDots by
// their lengths, so that a few blocked targets among a million do not look like half.
func (c *column) dots(margins []float64, position int, seed uint64) plotter.XYs {
	const spread = 0.46
	wanted := max(1, mostDots*len(margins)/max(1, len(c.margins)+len(c.blocked)))
	random := rand.New(rand.NewPCG(seed, 0))
	var xys plotter.XYs
	for i, margin := range margins {
		if random.IntN(len(margins)-i) < wanted-len(xys) {
			xys = append(xys, plotter.XY{X: float64(position) + spread*(random.Float64()-0.5), Y: margin})
		}
	}
	return xys
}
