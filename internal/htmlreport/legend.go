package htmlreport

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

type legendEntry struct {
	text   string
	sample plot.Thumbnailer
}

func lineEntry(text string, style draw.LineStyle) legendEntry {
	return legendEntry{text, &plotter.Line{LineStyle: style}}
}

func glyphEntry(text string, style draw.GlyphStyle) legendEntry {
	return legendEntry{text, &plotter.Scatter{GlyphStyle: style}}
}

// drawLegend sets the entries in lines along the top of c, and returns the space below them.
// Gonum's own legend would cover the data.
func drawLegend(c draw.Canvas, entries []legendEntry) draw.Canvas {
	if len(entries) == 0 {
		return c
	}
	const height, sampleWidth, gap = 13, 14, 3
	letters := lettering(9, draw.XLeft, draw.YCenter)
	at := vg.Point{X: c.Min.X, Y: c.Max.Y - height}
	for _, e := range entries {
		width := sampleWidth + gap + letters.Width(e.text)
		if at.X+width > c.Max.X {
			at = vg.Point{X: c.Min.X, Y: at.Y - height}
		}
		e.sample.Thumbnail(&draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{Min: at, Max: at.Add(vg.Point{X: sampleWidth, Y: height})}})
		c.FillText(letters, at.Add(vg.Point{X: sampleWidth + gap, Y: height/2 + 1}), e.text)
		at.X += width + 3*gap
	}
	c.Max.Y = at.Y - 2*gap
	return c
}
