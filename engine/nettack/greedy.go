package nettack

import (
	"context"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Searcher finds the best next flips, in this process or on workers. The greedy loop cannot
// tell which.
type Searcher interface {
	// Best returns, for each query, the admissible flip that leaves its target the lowest margin.
	// It retains no slice and gives the same answer if repeated. It covers every candidate or
	// returns an error: a gap would make a model look robust.
	Best(ctx context.Context, queries []Query) ([]Candidate, error)
}

// An Opening is a target as it stands, at first in the clean graph.
type Opening struct {
	Query  Query
	Result spec.Result // at first without flips or a stop
	Budget int
	// UntilBroken ends the attack once it has reached its goal.
	UntilBroken bool
}

// Attack runs the greedy loop for the targets side by side, one call of s for each round of flips.
// It returns each opening with its moves made and its result complete.
func Attack(ctx context.Context, s Searcher, openings []Opening) ([]Opening, error) {
	attacks := make([]attack, len(openings))
	var running []*attack
	for i, o := range openings {
		attacks[i].Opening = o
		if !attacks[i].over() {
			running = append(running, &attacks[i])
		}
	}
	var queries []Query
	for len(running) > 0 {
		queries = queries[:0]
		for _, a := range running {
			queries = append(queries, a.Query)
		}
		best, err := s.Best(ctx, queries)
		if err != nil {
			return nil, err
		}
		still := running[:0]
		for i, a := range running {
			if a.commit(best[i]) && !a.over() {
				still = append(still, a)
			}
		}
		running = still
	}
	ends := make([]Opening, len(attacks))
	for i := range attacks {
		ends[i] = attacks[i].Opening
	}
	return ends, nil
}

// An attack is an opening and the flips made since.
type attack struct{ Opening }

// over reports whether no further flip is wanted, and records why.
func (a *attack) over() bool {
	switch {
	case a.UntilBroken && a.Result.FlipsToBreak != nil:
		a.stop(spec.StopMisclassified)
	case len(a.Query.Attackers) == 0:
		a.stop(spec.StopNoAttackers)
	case len(a.Query.Moves) >= a.Budget:
		a.stop(spec.StopBudget)
	default:
		return false
	}
	return true
}

// commit makes the flip and reports true, or records why there is none.
func (a *attack) commit(c Candidate) bool {
	switch c.Finding {
	case NoneAdmissible:
		a.stop(spec.StopConstrained)
	case NoGain:
		a.stop(spec.StopNoGain)
	case NoSurrogate:
		a.stop(spec.StopNoSurrogate)
	case Found:
		r := &a.Result
		a.Query.Moves = append(a.Query.Moves, c.Move)
		r.Flips = append(r.Flips, c.Flip)
		r.MarginAfter = c.Flip.Margin
		if c.Broken && r.FlipsToBreak == nil {
			r.FlipsToBreak = new(len(r.Flips))
		}
	}
	return c.Finding == Found
}

func (a *attack) stop(why spec.Stop) {
	r := &a.Result
	r.Stop = why
	switch {
	case r.Status != spec.Survived: // wrong or undecided from the start, whatever followed
	case r.FlipsToBreak != nil:
		r.Status = spec.Broken
	case why.CutShort():
		r.Status = spec.Blocked
	}
}
