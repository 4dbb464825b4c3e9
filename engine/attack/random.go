package attack

import (
	"context"
	"math/rand/v2"

	"github.com/graphsiege/graphsiege/engine/nettack"
)

// random is RND, the baseline of Zügner et al. (KDD 2018): it joins an attacker to a random node of
// another class, or of the target class. It sees every label, and predictions where there is none.
type random struct{}

func (random) choose(_ context.Context, s *Search, q nettack.Query) (nettack.Candidate, error) {
	const (
		randomStream = 0x726e64
		draws        = 1000 // after which so few are admissible that a sweep is quicker
	)
	source := rand.New(rand.NewPCG(s.spec.Seed^randomStream<<40, uint64(q.Target)<<32|uint64(len(q.Moves))))
	goal, targeted := s.Goal()
	pair, pairs := 0, len(q.Attackers)*s.Graph.Nodes()
	for number := 0; number < draws+pairs && pairs > 0; number++ {
		if pair = (pair + 1) % pairs; number < draws {
			pair = source.IntN(pairs)
		}
		v := int32(pair / len(q.Attackers))
		move, class := nettack.EdgeMove(q.Attackers[pair%len(q.Attackers)], v), s.ClassOf(v)
		if class != q.Label && (!targeted || class == goal) && s.referee.Adds(move) && s.referee.Admits(move) {
			return s.referee.Rate(move), nil
		}
	}
	return nettack.Candidate{Finding: nettack.NoneAdmissible}, nil
}
