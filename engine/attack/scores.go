package attack

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// scores holds a number for every flip of some attackers. Higher is better, and only a positive one
// is worth making.
type scores struct {
	edges, features [][]float64 // by attacker, and then by far end or feature
	// of is the query that they were made for. Its Attackers is nil until they are whole.
	of nettack.Query
}

// bestOfFirst is best, for a method that scores a target's flips once, before the first.
func (sc *scores) bestOfFirst(s *Search, q nettack.Query, fill func() error) (nettack.Candidate, error) {
	if sc.of.Target != q.Target || sc.of.Label != q.Label || sc.of.Attackers == nil || !slices.Equal(sc.of.Attackers, q.Attackers) {
		return sc.bestOfNew(s, q, fill)
	}
	return sc.best(s), nil
}

// bestOfNew is best, after fill has added to scores of zero.
func (sc *scores) bestOfNew(s *Search, q nettack.Query, fill func() error) (nettack.Candidate, error) {
	zeros := func(rows [][]float64, wanted bool, length int) [][]float64 {
		if !wanted {
			return nil
		}
		rows = slices.Grow(rows[:0], len(q.Attackers))[:len(q.Attackers)]
		for i := range rows {
			rows[i] = append(rows[i][:0], make([]float64, length)...)
		}
		return rows
	}
	sc.edges = zeros(sc.edges, s.spec.Perturb != spec.Features, s.Graph.Nodes())
	sc.features = zeros(sc.features, s.spec.Perturb != spec.Edges, s.Graph.Features().Columns)
	sc.of = nettack.Query{}
	if err := fill(); err != nil {
		return nettack.Candidate{}, err
	}
	sc.of = nettack.Query{Target: q.Target, Label: q.Label, Attackers: slices.Clone(q.Attackers)}
	return sc.best(s), nil
}

// best returns the admissible flip with the highest score; of equals, the lowest move.
func (sc *scores) best(s *Search) nettack.Candidate {
	var best nettack.Move
	var highest float64
	scan := func(rows [][]float64, moveOf func(attacker, other int32) nettack.Move) {
		for i, row := range rows {
			for other, score := range row {
				if score < highest || !(score > 0) {
					continue
				}
				if move := moveOf(sc.of.Attackers[i], int32(other)); (score > highest || move < best) && s.referee.Admits(move) {
					best, highest = move, score
				}
			}
		}
	}
	scan(sc.edges, nettack.EdgeMove)
	scan(sc.features, nettack.FeatureMove)
	if highest == 0 {
		return s.referee.Stuck()
	}
	return s.referee.Rate(best)
}
