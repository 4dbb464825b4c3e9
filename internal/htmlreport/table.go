package htmlreport

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

// mostRows keeps the page at a few megabytes.
const mostRows = 10_000

// A table holds every row if they are few enough. Else half are the most telling, and the rest a sample.
type table struct {
	offered         int
	telling, sample best[row]
	random          *rand.Rand
}

// A row is an outcome as the page's script reads it. The keys are the data-key of the table's heads.
type row struct {
	position int

	Target  string  `json:"target"`
	Class   string  `json:"class"`
	Degree  int     `json:"degree"`
	Before  float64 `json:"before"`
	After   float64 `json:"after"`
	Status  string  `json:"status,omitempty"`
	ToBreak int     `json:"toBreak,omitempty"`
	Flips   int     `json:"flips"`
	First   string  `json:"first,omitempty"`
	*trialCells
}

// trialCells are an audit's. Before and After are then the victim's margins under evasion.
type trialCells struct {
	Split     int         `json:"split"`
	Method    spec.Method `json:"method"`
	Victim    spec.Victim `json:"victim"`
	Control   float64     `json:"control"`
	Poisoning float64     `json:"poisoning"`
}

func newTable(seed uint64) table {
	return table{telling: best[row]{limit: mostRows / 2}, sample: best[row]{limit: mostRows}, random: rand.New(rand.NewPCG(seed, 0))}
}

func (t *table) add(o outcome) {
	build := func() row { return newRow(o, t.offered) }
	t.telling.offer(o.telling(), build)
	t.sample.offer(t.random.Float64(), build)
	t.offered++
}

func newRow(o outcome, position int) row {
	round := func(margin float64) float64 { return math.Round(margin*1e4) / 1e4 }
	r := row{position: position, Target: plain(o.Target), Class: short(o.Label, inProse), Degree: o.Degree, Flips: len(o.Flips)}
	if t := o.Trial; t != nil {
		r.Before, r.After = round(t.Clean), round(t.Evasion)
		r.trialCells = &trialCells{t.Split, t.Method, t.Victim, round(t.Control), round(t.Poisoning)}
		if o.blocked() {
			r.Status = statusName(spec.Blocked)
		}
		return r
	}
	r.Before, r.After, r.Status = round(o.MarginBefore), round(o.MarginAfter), statusName(o.Status)
	if o.Status == spec.Broken {
		r.ToBreak = *o.FlipsToBreak
	}
	const mostListed = 4
	var words []string
	for _, f := range o.Flips[:min(len(o.Flips), mostListed)] {
		words = append(words, short(report.Shorthand(f, o.Target), inProse))
	}
	if len(o.Flips) > mostListed {
		words = append(words, "…")
	}
	r.First = strings.Join(words, " ")
	return r
}

// rows returns the selection in the order of the results.
func (t *table) rows() []row {
	rows, taken := []row{}, map[int]bool{}
	for _, r := range slices.Concat(t.telling.items(), t.sample.items()) {
		if !taken[r.position] && len(rows) < mostRows {
			rows, taken[r.position] = append(rows, r), true
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.position, b.position) })
	return rows
}

// selection says what the table leaves out, or returns "".
func (t *table) selection() string {
	if t.offered <= mostRows {
		return ""
	}
	return fmt.Sprintf("This table holds %s of %s rows: the %s most telling (confident and well connected, yet broken by few flips), "+
		"and a seeded sample of the rest. The figures above cover all results, and --out FILE saves every one.",
		report.Number(mostRows), report.Number(t.offered), report.Number(t.telling.limit))
}
