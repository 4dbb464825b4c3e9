package attack

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// limited is an attacker that sees only the part of the graph around its target (Zügner et al.,
// KDD 2018). It trains a surrogate there, and runs the spec's method as if that part were all.
// Only the degree test stays that of the whole graph, since the defender is the one who runs it.
type limited struct {
	target int32
	nodes  []int32 // that it sees, ascending; nil until it has looked
	search *Search // of that part; nil if no surrogate can be trained there
}

// seen returns the number of nodes that an attacker with limited knowledge sees at most.
func (p *Problem) seen() int {
	return max(1, int(math.Round(p.spec.Knowledge*float64(p.Graph.Nodes()))))
}

// nearest returns the first nodes that a breadth-first search reaches, and the start among them.
func nearest(g *graph.Graph, start []int32, count int) []int32 {
	found := graph.NewSet(g.Nodes())
	for _, v := range start {
		found.Append(v)
	}
	for i := 0; i < len(found.Members()) && len(found.Members()) < count; i++ {
		for _, w := range g.Neighbors(found.Members()[i]) {
			if len(found.Members()) < count {
				found.Append(w)
			}
		}
	}
	return slices.Sorted(slices.Values(found.Members()))
}

func (m *limited) look(ctx context.Context, s *Search, target int32) error {
	if m.nodes != nil && m.target == target {
		return nil
	}
	*m = limited{target: target}
	start := []int32{target}
	for _, id := range s.spec.Attackers {
		a, _ := s.Graph.Find(id)
		start = append(start, a)
	}
	nodes := nearest(s.Graph, start, s.seen())
	part := s.withSplit.Subgraph(nodes)
	weights, err := surrogate.Train(ctx, part, part.Split(s.spec.Seed))
	switch untrainable := errors.Is(err, spec.ErrInvalid); {
	case untrainable && methods[s.spec.Method].needsNoModel:
		weights = mat.NewDense(part.Inputs(), len(part.Classes()), nil)
	case untrainable:
		m.nodes = nodes
		return nil
	case err != nil:
		return err
	}
	tables, err := nettack.NewTables(part, weights)
	if err != nil {
		return err
	}
	problem, err := NewProblem(ctx, Parts{Tables: tables}, s.specWithin(part))
	if err != nil {
		return err
	}
	m.nodes, m.search = nodes, problem.NewSearch(nettack.Whole)
	m.search.referee.Require(func(move nettack.Move) bool { return s.referee.Admits(renumber(move, m.outer)) })
	return nil
}

func (p *Problem) specWithin(part *graph.Graph) spec.Spec {
	s := p.spec
	s.Knowledge, s.Model, s.Targets = 0, "", spec.Targets{}
	s.Frozen = slices.DeleteFunc(slices.Clone(s.Frozen), func(id string) bool {
		_, seen := part.Find(id)
		return !seen
	})
	if s.Perturb != spec.Features {
		s.DegreeTest = spec.Constraint{Use: spec.Off}
	}
	return s
}

// aim replaces the query's attackers by those that the attacker would choose from what it sees.
func (m *limited) aim(ctx context.Context, s *Search, q *nettack.Query) error {
	if err := m.look(ctx, s, q.Target); err != nil || m.search == nil {
		return err
	}
	q.Attackers = m.search.referee.Aim(m.inner(q.Target), q.Label).Attackers
	for i, a := range q.Attackers {
		q.Attackers[i] = m.outer(a)
	}
	return nil
}

func (m *limited) choose(ctx context.Context, s *Search, q nettack.Query) (nettack.Candidate, error) {
	if err := m.look(ctx, s, q.Target); err != nil || m.search == nil {
		return nettack.Candidate{Finding: nettack.NoSurrogate}, err
	}
	within := nettack.Query{Target: m.inner(q.Target), Label: q.Label}
	for _, a := range q.Attackers {
		within.Attackers = append(within.Attackers, m.inner(a))
	}
	for _, move := range q.Moves {
		within.Moves = append(within.Moves, renumber(move, m.inner))
	}
	c, err := m.search.Step(ctx, within)
	if err != nil || c.Finding != nettack.Found {
		return c, err
	}
	return s.referee.Rate(renumber(c.Move, m.outer)), nil
}

func (m *limited) outer(v int32) int32 { return m.nodes[v] }

func (m *limited) inner(v int32) int32 {
	i, _ := slices.BinarySearch(m.nodes, v)
	return int32(i)
}

func renumber(m nettack.Move, node func(int32) int32) nettack.Move {
	if m.IsEdge() {
		return nettack.EdgeMove(node(m.Attacker()), node(m.Other()))
	}
	return nettack.FeatureMove(node(m.Attacker()), m.Other())
}
