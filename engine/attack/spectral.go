package attack

import (
	"context"

	"github.com/graphsiege/graphsiege/engine/nettack"
)

// spectral is GF-Attack (Chang et al., AAAI 2020). As in the authors' program, the spectrum is that
// of the clean graph throughout.
type spectral struct{ scores scores }

func (m *spectral) choose(ctx context.Context, s *Search, q nettack.Query) (nettack.Candidate, error) {
	return m.scores.bestOfFirst(s, q, func() error {
		for i := 0; i < len(q.Attackers) && ctx.Err() == nil; i++ {
			s.spectrum.ScoresTo(m.scores.edges[i], q.Attackers[i])
		}
		return ctx.Err()
	})
}
