package nettack

import (
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// minGain is the least by which a flip must lower the margin to be worth making.
const minGain = 1e-9

const noNode = -1

// A Search looks through one shard of a problem's candidates. It is fastest when each
// query continues the last, and it is not safe for concurrent use.
type Search struct {
	state
	farEnds, columns span            // the shard
	required         func(Move) bool // may be nil

	// The best flip of this step. Before one is found, bar is what a flip must get below.
	found bool
	best  Move
	bar   float64

	surroundings surroundings
	survey       survey
	cuts, joins  roster
	byDegree     []*end
	tried        graph.Set // far ends of the present edgeFlip
	verdicts     degreeVerdicts
	base, trial  []float64
	outrun       uint64 // the bands whose shortlists have proved too short for this target
	rivals       []rival
	spent        float64 // on this target's far ends, beyond what tight bounds would need
	spentOnMoved float64 // over all targets since the bands were made
}

// NewSearch returns a search of the shard. Close it to let a later search reuse its memory.
func (p *Problem) NewSearch(shard Shard) *Search {
	s, _ := p.scratch.Get().(*Search)
	if s == nil {
		s = &Search{
			state:        newState(p.Tables),
			surroundings: surroundings{totalLoss: p.newRow(), maxLoss: p.newRow()},
			cuts:         newRoster(p.Tables, false),
			joins:        newRoster(p.Tables, true),
			survey:       newSurvey(p.Tables),
			tried:        graph.NewSet(p.Graph.Nodes()),
			base:         p.newRow(),
			trial:        p.newRow(),
		}
	}
	if s.Problem != p { // otherwise the next round for the same target goes on from here
		s.Problem, s.target = p, noNode
	}
	s.farEnds, s.columns = shard.of(p.Graph.Nodes()), shard.of(p.Graph.Features().Columns)
	return s
}

// Close ends the use of s.
func (s *Search) Close() {
	s.required = nil
	s.scratch.Put(s)
}

// Step returns the best next flip among the shard's candidates. It fails only if the query does
// not fit the problem.
func (s *Search) Step(q Query) (Candidate, error) {
	if err := s.MoveTo(q); err != nil {
		return Candidate{}, err
	}
	return s.step(), nil
}

// MoveTo puts the search where the query asks, replaying only the moves that it lacks. It fails only
// if the query does not fit the problem.
func (s *Search) MoveTo(q Query) error {
	nodes := span{0, int32(s.Graph.Nodes())}
	if !nodes.has(q.Target) || !(span{0, int32(s.classes)}).has(q.Label) || slices.ContainsFunc(q.Attackers, func(a int32) bool { return !nodes.has(a) }) {
		return spec.Invalidf("the query for node %d does not fit the graph", q.Target)
	}
	continues := q.Target == s.target && q.Label == s.label &&
		slices.EqualFunc(s.ends, q.Attackers, func(e end, a int32) bool { return e.node == a }) &&
		len(q.Moves) >= len(s.moves) && slices.Equal(s.moves, q.Moves[:len(s.moves)])
	if !continues {
		s.restart(q.Target, q.Label)
		s.setAttackers(q.Attackers)
	}
	for _, m := range q.Moves[len(s.moves):] {
		fits := s.flipsFeatures() && int(m.Other()) < s.Graph.Features().Columns
		if m.IsEdge() {
			fits = nodes.has(m.Other()) && m.Other() != m.Attacker() && m.Other() != s.target
		}
		if !fits || s.attacker(m.Attacker()) == nil {
			return spec.Invalidf("move %#x for node %d does not fit the graph", m, q.Target)
		}
		s.apply(m)
		for i := range s.shifts {
			x := &s.shifts[i]
			s.surroundings.follow(&s.state, x)
			s.survey.follow(&s.state, x)
			s.cuts.follow(&s.state, x)
			s.joins.follow(&s.state, x)
		}
	}
	return nil
}

func (s *Search) restart(target, label int32) {
	s.reset(target, label)
	s.surroundings.measure(&s.state)
	s.survey.done, s.cuts.taken, s.joins.taken = false, false, false
	s.spent, s.cuts.spent, s.joins.spent, s.outrun = 0, 0, 0, 0
}

func (s *Search) step() Candidate {
	s.found, s.bar = false, s.margin(s.sum, s.d(s.target))-minGain
	s.spent = max(s.spent, 0) - freeScores*scoreCost*float64(len(s.ends))

	// Additions and attackers of low degree come first: they usually win, and a low bar rules out
	// most of the rest.
	attackers := s.byDegree[:0]
	for i := range s.ends {
		attackers = append(attackers, &s.ends[i])
	}
	slices.SortFunc(attackers, func(a, b *end) int { return int(a.d - b.d) })
	s.byDegree = attackers
	for _, search := range [...]struct {
		wanted bool
		run    func(*Search, *end)
	}{
		{s.flipsEdges() && s.mayAdd(), (*Search).addEdges},
		{s.flipsEdges() && s.mayRemove(), (*Search).removeEdges},
		{s.flipsFeatures(), (*Search).flipFeatures},
	} {
		if search.wanted {
			for _, a := range attackers {
				search.run(s, a)
			}
		}
	}
	if s.found {
		return s.Rate(s.best)
	}
	return s.Stuck()
}

// beats reports whether a move that leaves the margin is the best so far.
func (s *Search) beats(m Move, margin float64) bool {
	return margin < s.bar || s.found && margin == s.bar && m < s.best
}

func (s *Search) keep(m Move, margin float64) { s.found, s.best, s.bar = true, m, margin }

// limit is the bar in units of S, for a flip after which √d_u is rootD. A flip whose lead is
// provably above the limit can neither win nor tie.
func (s *Search) limit(rootD float64) float64 {
	const float64Error = 1e-12
	return (s.bar + marginGrid + float64Error*math.Abs(s.bar)) * rootD
}

// roundoff bounds the float64 error in a lead that is taken from a sum like this one.
func (s *Search) roundoff(sum []float64) float64 {
	return 1e-13 * (math.Abs(sum[s.label]) + spread(sum[:s.classes]))
}

func (s *Search) isRival(class int32) bool {
	return class != s.label && (s.goal == anyClass || class == s.goal)
}
