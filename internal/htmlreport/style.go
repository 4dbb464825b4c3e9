package htmlreport

import (
	"fmt"
	"image/color"
	"math"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/graphsiege/graphsiege/internal/report"
)

var (
	white = color.NRGBA{0xff, 0xff, 0xff, 0xff}
	faint = color.NRGBA{0xe6, 0xe8, 0xeb, 0xff}
	pale  = color.NRGBA{0xbd, 0xc2, 0xc9, 0xff}
	grey  = color.NRGBA{0x6b, 0x72, 0x7c, 0xff}
	ink   = color.NRGBA{0x1c, 0x21, 0x28, 0xff}

	// palette is Okabe and Ito's, which colour-blind readers can tell apart.
	palette = [...]color.NRGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0xf0, 0xe4, 0x42, 0xff},
	}

	// chartSize fits a phone unshrunk, or half of a page.
	chartSize = vg.Point{X: 340, Y: 250}
)

const bold = xfont.WeightBold

// methodColour goes by a method's position in the run.
func methodColour(i int) color.NRGBA { return palette[i%len(palette)] }

func lettering(size vg.Length, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{
		Color:   ink,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign:  x,
		YAlign:  y,
		Handler: text.Plain{Fonts: font.DefaultCache},
	}
}

func stroke(c color.Color, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width, Dashes: dashes}
}

func disc(c color.Color, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: radius, Shape: draw.CircleGlyph{}}
}

func newChart(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		letters := lettering(9, 0, 0)
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = letters.Font, ink
		axis.Tick.Label.Font, axis.Tick.Label.Color = letters.Font, ink
		axis.LineStyle, axis.Tick.LineStyle = stroke(pale, 0.5), stroke(pale, 0.5)
		axis.Label.Padding, axis.Tick.Length = 5, 3
	}
	p.Add(&plotter.Grid{Horizontal: stroke(faint, 0.5)})
	return p
}

// nameColumns labels the positions 0, 1, 2 and so on. Call it after the data are added.
func nameColumns(axis *plot.Axis, names []string) {
	var ticks plot.ConstantTicks
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
	}
	axis.Min, axis.Max, axis.Tick.Marker = -0.5, float64(len(names))-0.5, ticks
}

func showShares(axis *plot.Axis) {
	axis.Min, axis.Max = 0, 1
	axis.Tick.Marker = plot.ConstantTicks{
		{Value: 0, Label: "0%"}, {Value: 0.25, Label: "25%"}, {Value: 0.5, Label: "50%"}, {Value: 0.75, Label: "75%"}, {Value: 1, Label: "100%"},
	}
}

// ticksThroughZero steps by 1, 2 or 5 times a power of ten. Gonum's own ticks may skip zero.
func ticksThroughZero(low, high float64) []plot.Tick {
	const mostSteps = 7
	step := math.Pow(10, math.Floor(math.Log10((high-low)/mostSteps)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > mostSteps {
			step *= factor
		}
	}
	var ticks []plot.Tick
	for i := int(math.Ceil(low / step)); float64(i)*step <= high; i++ {
		ticks = append(ticks, plot.Tick{Value: float64(i) * step, Label: fmt.Sprintf("%.6g", float64(i)*step)})
	}
	return ticks
}

// showCounts labels an axis whose values are the base-10 logarithms of counts. Gonum's own
// LogScale misplaces the axis's title, and gives up a third of the plot to make room for it.
func showCounts(axis *plot.Axis) {
	axis.Min, axis.Max = 0, max(axis.Max, logOf(2))
	steps := []int{1, 2, 5}
	if axis.Max > 3 {
		steps = steps[:1]
	}
	var ticks plot.ConstantTicks
	for power := 1; logOf(power) <= axis.Max; power *= 10 {
		for _, step := range steps {
			if n := step * power; logOf(n) <= axis.Max {
				ticks = append(ticks, plot.Tick{Value: logOf(n), Label: report.Number(n)})
			}
		}
	}
	axis.Tick.Marker = ticks
}

func logOf(count int) float64 { return math.Log10(float64(count)) }
