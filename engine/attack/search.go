package attack

import (
	"context"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A chooser is one method at work in one [Search].
type chooser interface {
	// choose returns the method's best admissible flip, rated on the surrogate.
	// The referee has been moved to the query. The answer depends on nothing else.
	choose(ctx context.Context, s *Search, q nettack.Query) (nettack.Candidate, error)
}

var methods = map[spec.Method]struct {
	newChooser                                    func() chooser
	followsGradient, scoresAllPairs, needsNoModel bool
	passesPerTarget                               int // over the whole graph, beside one for each flip
}{
	spec.Nettack:   {newChooser: func() chooser { return exact{} }},
	spec.NettackIn: {newChooser: func() chooser { return exact{} }},
	spec.RND:       {newChooser: func() chooser { return random{} }, needsNoModel: true},
	spec.FGA:       {newChooser: func() chooser { return new(steepest) }, followsGradient: true, scoresAllPairs: true},
	spec.IGFGSM:    {newChooser: func() chooser { return &integrated{objective: loss} }, followsGradient: true, scoresAllPairs: true, passesPerTarget: 2 * pathSteps},
	spec.IGJSMA:    {newChooser: func() chooser { return &integrated{objective: probability} }, followsGradient: true, scoresAllPairs: true, passesPerTarget: 2 * pathSteps},
	spec.GFAttack:  {newChooser: func() chooser { return new(spectral) }, scoresAllPairs: true, needsNoModel: true},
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
	made      []nettack.Move // on the overlay
	evaluator model.Evaluator
}

// NewSearch returns a search of the shard, which must be whole unless [spec.Spec.CanShardCandidates].
// Close it to let a later search reuse its memory.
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
	s.apply(c.Move) // the next query will begin with it
	return s.referee.Rerate(c, s.evaluator.Logits(s.victim, changed, q.Target)), nil
}

// after returns the graph with the moves made. It is valid until the next call.
func (s *Search) after(moves []nettack.Move) *graph.Overlay {
	if s.overlay == nil {
		s.overlay = graph.NewOverlay(s.Graph)
	}
	if len(moves) < len(s.made) || !slices.Equal(s.made, moves[:len(s.made)]) {
		s.overlay.Reset()
		s.made = s.made[:0]
	}
	for _, m := range moves[len(s.made):] {
		s.apply(m)
	}
	return s.overlay
}

func (s *Search) apply(m nettack.Move) {
	m.Apply(s.overlay)
	s.made = append(s.made, m)
}

// An Outcome is a finished attack on one target.
type Outcome struct {
	nettack.Opening
	DegreeStatistic float64
}

// Conclude adds to what [nettack.Attack] returns for a target.
func (s *Search) Conclude(end nettack.Opening) (Outcome, error) {
	err := s.referee.MoveTo(end.Query)
	return Outcome{Opening: end, DegreeStatistic: s.referee.DegreeStatistic()}, err
}
