// Package attack runs any method against any model.
//
// A method chooses each flip; package nettack referees it, so that all obey the same constraints and
// share one greedy loop; and the surrogate, or the model that the spec names, gives the margins. A
// new method is one file and one line in methods. As in package nettack, the same inputs give the
// same bits however the work is divided.
package attack

import (
	"cmp"
	"context"
	"sync"

	"github.com/graphsiege/graphsiege/engine/gfattack"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// Parts are what a problem is made from. Any number of problems may share them.
type Parts struct {
	Tables *nettack.Tables
	// Model is the spec's model on the tables' graph, or nil.
	Model *model.Applied
	// Spectrum is that of the tables' graph. If it is nil and needed, it is computed.
	Spectrum *gfattack.Scorer
}

// A Problem is the spec of an attack, checked against a graph. It is safe for concurrent use.
type Problem struct {
	*nettack.Problem
	spec     spec.Spec
	victim   *model.Applied // nil if the surrogate gives the margins
	guide    *model.Applied // whose gradient the method follows, if any
	spectrum *gfattack.Scorer
	// withSplit is the graph from which an attacker with limited knowledge takes its part.
	withSplit *graph.Graph
	scratch   sync.Pool // of *Search
}

// maxPairs bounds the attackers times the nodes, for the methods that hold a score for each pair.
const maxPairs = 200_000_000

// Check reports, as a [spec.ErrInvalid], why the attack or audit cannot run on g whatever the
// surrogate. It is cheap, so a caller can fail before it trains one. The model may be nil.
func Check(g *graph.Graph, m *model.Model, s spec.Spec) error {
	faults := []error{s.Validate()}
	for _, method := range s.Methods() {
		one := s.Attack(0, method)
		faults = append(faults, nettack.Check(g, one), checkSize(g, one))
	}
	if m != nil {
		_, err := m.Fit(g)
		faults = append(faults, err)
		if t := s.Targets; !g.HasSplit() && len(m.Origin.Split) == 0 && len(t.IDs) == 0 && t.Random == 0 && t.Set != spec.All {
			faults = append(faults, spec.Invalidf(
				"the targets %q are test nodes, and the model does not say which nodes it was trained on; give its split with --split, or other --targets, such as random:40", t))
		}
	}
	return cmp.Or(faults...)
}

func checkSize(g *graph.Graph, s spec.Spec) error {
	switch {
	case s.Knowledge > 0: // each part is checked when its size is known
		return nil
	case methods[s.Method].scoresAllPairs && s.MostAttackers()*g.Nodes() > maxPairs:
		return spec.Invalidf("%v scores every pair of an attacker and a node, up to %d; give fewer attackers", s.Method, maxPairs)
	case s.Method == spec.GFAttack:
		return gfattack.Check(g)
	default:
		return nil
	}
}

// NewProblem checks the spec of one attack against the parts. Its errors match [spec.ErrInvalid], or
// are those of ctx.
func NewProblem(ctx context.Context, parts Parts, s spec.Spec) (_ *Problem, err error) {
	g := parts.Tables.Graph
	p := &Problem{spec: s, victim: parts.Model, spectrum: parts.Spectrum}
	if p.Problem, err = nettack.NewProblem(parts.Tables, s); err != nil {
		return nil, err
	}
	if err := checkSize(g, s); err != nil {
		return nil, err
	}
	switch {
	case s.Knowledge > 0:
		p.withSplit, err = g.WithSplit(g.Split(s.Seed))
	case NeedsSpectrum(s) && p.spectrum == nil:
		p.spectrum, err = gfattack.New(ctx, g)
	case !methods[s.Method].followsGradient:
	case p.victim != nil && p.victim.HasEdgeGradients():
		p.guide = p.victim
	default:
		p.guide, err = model.FromSurrogate(parts.Tables.Model).Apply(g)
	}
	return p, err
}

// NeedsSpectrum reports whether the attack uses [Parts.Spectrum].
func NeedsSpectrum(s spec.Spec) bool { return s.Method == spec.GFAttack && s.Knowledge == 0 }
