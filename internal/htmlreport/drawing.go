package htmlreport

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A drawing shows flips on a neighbourhood. Colours stand for classes, so flips are in black.
type drawing struct {
	*neighbourhood
	flips   []spec.Flip
	classes []int32 // that have a colour, in the palette's order
}

func newDrawing(n *neighbourhood, flips []spec.Flip) *drawing {
	d := &drawing{neighbourhood: n, flips: flips}
	for _, p := range n.places {
		if class := n.graph.Label(p.node); class != graph.NoLabel && len(d.classes) < len(palette) && !slices.Contains(d.classes, class) {
			d.classes = append(d.classes, class)
		}
	}
	return d
}

func (d *drawing) colour(p *place) color.NRGBA {
	if i := slices.Index(d.classes, d.graph.Label(p.node)); i >= 0 {
		return palette[i]
	}
	return pale
}

func edgeStroke(kind spec.Kind) draw.LineStyle {
	if kind.Adds() {
		return stroke(ink, 1.8)
	}
	return stroke(ink, 1.2, 3, 2.5)
}

func featureFrame(radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: ink, Radius: radius, Shape: draw.SquareGlyph{}}
}

func (d *drawing) legend() []legendEntry {
	var entries []legendEntry
	for _, e := range []struct {
		legendEntry
		kinds []spec.Kind
	}{
		{lineEntry("added edge", edgeStroke(spec.AddEdge)), []spec.Kind{spec.AddEdge}},
		{lineEntry("removed edge", edgeStroke(spec.RemoveEdge)), []spec.Kind{spec.RemoveEdge}},
		{glyphEntry("features added (+) and removed (−)", featureFrame(5)), []spec.Kind{spec.AddFeature, spec.RemoveFeature}},
	} {
		if slices.ContainsFunc(d.flips, func(f spec.Flip) bool { return slices.Contains(e.kinds, f.Kind) }) {
			entries = append(entries, e.legendEntry)
		}
	}
	entries = append(entries, lineEntry("unchanged edge", stroke(pale, 1)))
	for i, class := range d.classes {
		entries = append(entries, glyphEntry("class "+short(d.graph.Classes()[class], 2*inPicture), disc(palette[i], 4)))
	}
	if slices.ContainsFunc(d.places, func(p *place) bool { return d.colour(p) == pale }) {
		entries = append(entries, glyphEntry("another class, or none", disc(pale, 4)))
	}
	return entries
}

func (p *place) point(c draw.Canvas) vg.Point {
	const sideRoom, topRoom = 30, 20 // for the outer ring's labels
	return c.Center().Add(vg.Point{X: vg.Length(p.x) * (c.Size().X/2 - sideRoom), Y: vg.Length(p.y) * (c.Size().Y/2 - topRoom)})
}

func (p *place) radius() vg.Length {
	if p.ring == 2 && !p.touched {
		return 3.5
	}
	return [...]vg.Length{10, 6.5, 5.5}[p.ring]
}

func (d *drawing) draw(c draw.Canvas) {
	d.drawCleanEdges(c)
	d.drawFlippedEdges(c)
	for _, p := range d.places {
		c.DrawGlyph(disc(white, p.radius()+1), p.point(c))
		c.DrawGlyph(disc(d.colour(p), p.radius()), p.point(c))
	}
	c.DrawGlyph(draw.GlyphStyle{Color: ink, Radius: d.target.radius() + 2, Shape: draw.RingGlyph{}}, d.target.point(c))
	for _, p := range d.places {
		if p.touched || p.ring == 1 && len(d.target.children) <= mostFlipsDrawn {
			d.drawLabel(c, p)
		}
	}
}

// drawFlippedEdges numbers each edge as the list of flips does.
func (d *drawing) drawFlippedEdges(c draw.Canvas) {
	letters := lettering(7.5, draw.XCenter, draw.YCenter)
	letters.Color = white
	for i, f := range d.flips {
		if f.Kind.OfEdge() {
			from, to := d.byID[f.Node].point(c), d.byID[f.Other].point(c)
			c.StrokeLines(edgeStroke(f.Kind), []vg.Point{from, to})
			badge := from.Add(to.Sub(from).Scale(0.65))
			c.DrawGlyph(disc(ink, 6), badge)
			c.FillText(letters, badge.Add(vg.Point{Y: 0.8}), strconv.Itoa(i+1))
		}
	}
}

// drawCleanEdges leaves out the outer ring's other edges, which would bury the flips.
func (d *drawing) drawCleanEdges(c draw.Canvas) {
	for i, p := range d.places {
		for _, q := range d.places[:i] {
			inTree := slices.Contains(q.children, p)
			flipped := slices.ContainsFunc(d.flips, func(f spec.Flip) bool {
				a, b := d.byID[f.Node], d.byID[f.Other]
				return a == p && b == q || a == q && b == p
			})
			if flipped || !d.graph.HasEdge(p.node, q.node) {
				continue
			}
			if ends := []vg.Point{p.point(c), q.point(c)}; inTree {
				c.StrokeLines(stroke(pale, 1), ends)
			} else if max(p.ring, q.ring) == 1 {
				c.StrokeLines(stroke(pale, 0.4), ends)
			}
		}
	}
}

func (d *drawing) drawLabel(c draw.Canvas, p *place) {
	id := d.graph.ID(p.node)
	var made [spec.RemoveFeature + 1]int
	for _, f := range d.flips {
		if f.Node == id {
			made[f.Kind]++
		}
	}
	label := short(id, inPicture)
	if added, removed := made[spec.AddFeature], made[spec.RemoveFeature]; added+removed > 0 {
		c.DrawGlyph(featureFrame(1.2*p.radius()+4), p.point(c))
		label += fmt.Sprintf(" (+%d −%d)", added, removed)
	}
	letters := lettering(8, draw.XCenter, draw.YCenter)
	if p == d.target {
		letters.Font.Weight = bold
	}
	half := vg.Point{X: letters.Width(label)/2 + 1, Y: 4.5}
	at := p.point(c).Add(d.labelOffset(p, half.X))
	at.X = min(max(at.X, c.Min.X+half.X), c.Max.X-half.X)
	c.SetColor(color.NRGBA{0xff, 0xff, 0xff, 0xd8})
	c.Fill(vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}.Path())
	c.FillText(letters, at.Add(vg.Point{Y: 0.8}), label)
}

// labelOffset keeps a label away from its node's flipped edges and, at the sides of the inner
// ring, from the nodes above and below.
func (d *drawing) labelOffset(p *place, halfWidth vg.Length) vg.Point {
	dx, dy := p.x-d.target.x, p.y-d.target.y
	up, attacks := dy/100, false // dy decides only without flips
	for _, f := range d.flips {
		a, b := d.byID[f.Node], d.byID[f.Other]
		attacks = attacks || a == p
		if f.Kind.OfEdge() && (a == p || b == p) {
			up += 2*p.y - a.y - b.y
		}
	}
	if p.ring == 1 && !attacks && math.Abs(dx) > math.Abs(dy) {
		return vg.Point{X: vg.Length(math.Copysign(1, dx)) * (p.radius() + 2 + halfWidth)}
	}
	return vg.Point{Y: vg.Length(math.Copysign(1, up)) * (p.radius() + 10)}
}
