package htmlreport

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Plot is one figure of a report.
type Plot struct {
	// Name is a file's stem, such as "margins". It holds none of the user's text.
	Name string

	title  string
	legend []legendEntry
	size   vg.Point
	body   func(draw.Canvas)
}

// Plots returns the page's charts and its first picture. It leaves out those that would be empty.
func (r *Report) Plots() ([]Plot, error) {
	sections, err := r.sections()
	if err != nil {
		return nil, err
	}
	var plots []Plot
	for _, s := range sections {
		plots = append(plots, s.Plots...)
	}
	pictures, err := r.pictures()
	if err != nil {
		return nil, err
	}
	if len(pictures) > 0 {
		plots = append(plots, pictures[0].Plot)
	}
	return plots, nil
}

// WritePNG writes the plot at 240 dots an inch. Its font has Latin, Greek and Cyrillic letters.
func (p Plot) WritePNG(w io.Writer) error {
	c := vgimg.NewWith(vgimg.UseWH(p.size.X, p.size.Y), vgimg.UseDPI(240))
	p.draw(draw.New(c))
	_, err := vgimg.PngCanvas{Canvas: c}.WriteTo(w)
	return err
}

// WriteSVG writes the plot as an svg element, which serves as a file and as part of a page.
func (p Plot) WriteSVG(w io.Writer) error {
	c := vgsvg.New(p.size.X, p.size.Y)
	p.draw(draw.New(c))
	var document strings.Builder
	if _, err := c.WriteTo(&document); err != nil {
		return err
	}
	_, element, _ := strings.Cut(document.String(), "<svg")
	// Quotes in text are escaped, so only attributes match.
	element = regexp.MustCompile(`style="[^"]*"`).ReplaceAllStringFunc(element, styleAsAttributes)
	_, err := io.WriteString(w, "<svg"+element)
	return err
}

// styleAsAttributes rewrites a style attribute, which the page's security policy forbids.
func styleAsAttributes(style string) string {
	var attributes []string
	for declaration := range strings.SplitSeq(strings.Trim(strings.TrimPrefix(style, "style="), `"`), ";") {
		name, value, found := strings.Cut(declaration, ":")
		if name == "font-family" {
			value += ",Arial,Helvetica,sans-serif" // few readers have Liberation; these have its widths
		}
		if found && value != "normal" {
			attributes = append(attributes, fmt.Sprintf(`%s="%s"`, name, value))
		}
	}
	return strings.Join(attributes, " ")
}

func (p Plot) draw(c draw.Canvas) {
	const border, titleHeight = 4, 20
	c.SetColor(white)
	c.Fill(c.Path())
	c = draw.Crop(c, border, -border, border, -border)
	title := lettering(11, draw.XLeft, draw.YTop)
	title.Font.Weight = bold
	c.FillText(title, vg.Point{X: c.Min.X, Y: c.Max.Y}, p.title)
	c.Max.Y -= titleHeight
	p.body(drawLegend(c, p.legend))
}
