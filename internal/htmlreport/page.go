package htmlreport

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

var (
	//go:embed assets/page.html
	pageHTML string
	//go:embed assets/page.css
	pageCSS string
	//go:embed assets/page.js
	pageJS string
)

// pageTemplate is parsed on first use, since most runs of the program write no report.
var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"number":  report.Number,
		"percent": percent,
		"signed":  signed,
		"legend":  func() string { return report.Legend },
		"svg":     inlineSVG,
		"title":   func(p Plot) string { return p.title },
		"share":   func(value float64, bounds spec.Interval) share { return share{value, bounds[0], bounds[1]} },
	}).Parse(pageHTML))
})

// A page is all that the template shows.
type page struct {
	Policy string
	Style  template.CSS
	Script template.JS

	Name, Judge    string
	Audit          bool
	Finding        finding
	Notes, Caveats []string
	Facts          []fact
	Verdicts       []spec.Verdict
	Control        bool // some victim's control differs from its clean margin
	Sections       []section
	Pictures       []picture
	Rows           []row
	Selection      string
	Settings       settings
}

// A section is some charts, with what a reader must know about them.
type section struct {
	Title, Text string
	Plots       []Plot
}

// A share is a cell of the table of verdicts.
type share struct{ Value, Low, High float64 }

// WriteHTML writes the page, which loads nothing else.
func (r *Report) WriteHTML(w io.Writer) error {
	p := page{
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; form-action 'none'", hashSource(pageCSS), hashSource(pageJS)),
		Style:  template.CSS(pageCSS),
		Script: template.JS(pageJS),

		Name: short(r.run.Name, 2*inProse), Judge: r.judge(), Audit: r.audit != nil,
		Finding: r.finding(), Notes: r.notes(), Caveats: r.caveats(), Facts: r.facts(),
		Verdicts: r.verdicts, Control: r.audit != nil && slices.Contains(r.audit.Victims, spec.GivenModel),
		Rows: r.table.rows(), Selection: r.table.selection(),
	}
	var err error
	if p.Sections, err = r.sections(); err != nil {
		return err
	}
	if p.Pictures, err = r.pictures(); err != nil {
		return err
	}
	if p.Settings, err = r.settings(); err != nil {
		return err
	}
	buffered := bufio.NewWriter(w)
	if err := pageTemplate().Execute(buffered, p); err != nil {
		return err
	}
	return buffered.Flush()
}

func (r *Report) sections() ([]section, error) {
	margins, err := r.marginSection()
	if err != nil {
		return nil, err
	}
	success, err := r.successSection()
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc([]section{margins, success, r.degreeSection()}, func(s section) bool { return len(s.Plots) == 0 }), nil
}

// hashSource names an inline style or script in a Content-Security-Policy.
func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// inlineSVG trusts a plot's markup, in which Gonum has escaped all text.
func inlineSVG(p Plot) (template.HTML, error) {
	var svg strings.Builder
	err := p.WriteSVG(&svg)
	return template.HTML(svg.String()), err
}
