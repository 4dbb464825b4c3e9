package attack

import (
	"context"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A chooser is one method at work in one [Search].
type chooser interface {
	// choose returns the method's best admissible flip in the search's shard, rated on the surrogate.
	// The referee has been moved to the query. The answer depends on nothing else.
	choose(ctx context.Context, s *Search, q nettack.Query) (nettack.Candidate, error)
}

var methods = map[spec.Method]struct {
	newChooser                      func() chooser
	followsGradient, scoresAllPairs bool
	passesPerTarget                 int // over the whole graph, beside one for each flip
}{
	spec.Nettack:   {newChooser: func() chooser { return exact{} }},
	spec.NettackIn: {newChooser: func() chooser { return exact{} }},
	spec.RND:       {newChooser: func() chooser { return random{} }},
	spec.FGA:       {newChooser: func() chooser { return new(steepest) }, followsGradient: true, scoresAllPairs: true},
	spec.IGFGSM:    {newChooser: func() chooser { return &integrated{objective: loss} }, followsGradient: true, scoresAllPairs: true, passesPerTarget: 2 * pathSteps},
	spec.IGJSMA:    {newChooser: func() chooser { return &integrated{objective: probability} }, followsGradient: true, scoresAllPairs: true, passesPerTarget: 2 * pathSteps},
	spec.GFAttack:  {newChooser: func() chooser { return new(spectral) }, scoresAllPairs: true},
}

// exact is Nettack, whose search is the referee itself.
type exact struct{}

func (exact) choose(_ context.Context, s *Search, q nettack.Query) (nettack.Candidate, error) {
	return s.referee.Step(q)
}

// A Search finds next flips in one shard of a problem's candidates. It is fastest when each query
// continues the last, and it is not safe for concurrent use.
type Search struct {
	*Problem
	referee   *nettack.Search
	chooser   chooser
	overlay   *graph.Overlay
	evaluator model.Evaluator
}

// NewSearch returns a search of the shard. Close it to let a later search reuse its memory.
func (p *Problem) NewSearch(shard nettack.Shard) *Search {
	s, _ := p.scratch.Get().(*Search)
	if s == nil {
		s = &Search{Problem: p, chooser: methods[p.spec.Method].newChooser()}
		if p.spec.Knowledge > 0 {
			s.chooser = new(limited)
		}
	}
	s.referee = p.Problem.NewSearch(shard)
	return s
}

// Close ends the use of s.
func (s *Search) Close() {
	s.referee.Close()
	s.scratch.Put(s)
}

// Open describes a node of the graph as a target, and chooses its attackers.
func (s *Search) Open(ctx context.Context, target int32) (nettack.Opening, error) {
	if s.victim == nil && s.spec.Knowledge == 0 {
		return s.referee.Open(target), nil
	}
	label := s.ClassOf(target)
	var logits []float64
	if s.victim != nil {
		logits, label = s.victim.LogitsOf(nil, target), s.victim.ClassOf(target)
	}
	q := s.referee.Aim(target, label)
	if view, isLimited := s.chooser.(*limited); isLimited {
		if err := view.aim(ctx, s, &q); err != nil {
			return nettack.Opening{}, err
		}
	}
	return s.referee.OpenAt(q, logits)
}

// Step returns the method's next flip among the shard's candidates.
func (s *Search) Step(ctx context.Context, q nettack.Query) (nettack.Candidate, error) {
	if err := s.referee.MoveTo(q); err != nil {
		return nettack.Candidate{}, err
	}
	c, err := s.chooser.choose(ctx, s, q)
	if err != nil || c.Finding != nettack.Found || s.victim == nil {
		return c, err
	}
	changed := s.after(q.Moves)
	c.Move.Apply(changed)
	return s.referee.Rerate(c, s.evaluator.Logits(s.victim, changed, q.Target)), nil
}

// after returns the graph with the moves made. It is valid until the next call.
func (s *Search) after(moves []nettack.Move) *graph.Overlay {
	if s.overlay == nil {
		s.overlay = graph.NewOverlay(s.Graph)
	}
	s.overlay.Reset()
	for _, m := range moves {
		m.Apply(s.overlay)
	}
	return s.overlay
}

// Best implements [nettack.Searcher].
func (s *Search) Best(ctx context.Context, queries []nettack.Query) (_ []nettack.Candidate, err error) {
	candidates := make([]nettack.Candidate, len(queries))
	for i := 0; i < len(queries) && err == nil; i++ {
		if err = ctx.Err(); err == nil {
			candidates[i], err = s.Step(ctx, queries[i])
		}
	}
	return candidates, err
}

// An Outcome is a finished attack on one target.
type Outcome struct {
	Result spec.Result
	// Query holds all the moves.
	Query           nettack.Query
	DegreeStatistic float64
}

// Attack runs the whole greedy loop for one target.
func (s *Search) Attack(ctx context.Context, target int32) (Outcome, error) {
	opening, err := s.Open(ctx, target)
	if err != nil {
		return Outcome{}, err
	}
	ends, err := nettack.Attack(ctx, s, []nettack.Opening{opening})
	if err != nil {
		return Outcome{}, err
	}
	err = s.referee.MoveTo(ends[0].Query)
	return Outcome{Result: ends[0].Result, Query: ends[0].Query, DegreeStatistic: s.referee.DegreeStatistic()}, err
}
