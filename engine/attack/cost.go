package attack

import (
	"github.com/graphsiege/graphsiege/engine/gfattack"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// PassEffort returns the time of one gradient over the whole graph. Efforts are rough, and count in
// steps of Nettack's search.
func PassEffort(info spec.GraphInfo) int { return 1 + (info.Nodes+info.Edges)/600 }

// Effort estimates the time that the attack on a target takes.
func (p *Problem) Effort(target int32) int {
	const passesPerTraining, judging = 100, 3
	flips, pass := max(p.spec.Budget.For(p.Graph.Degree(target)), 1), PassEffort(p.Graph.Info())
	effort := flips * p.spec.MostAttackers()
	if m := methods[p.spec.Method]; m.scoresAllPairs {
		effort += pass * (flips + m.passesPerTarget)
	}
	if p.spec.Knowledge > 0 {
		effort += pass * passesPerTraining
	}
	if p.victim != nil {
		effort += flips * judging
	}
	return effort
}

// SearchBytes estimates the memory of one [Search], where that is more than a few bits a node.
func (p *Problem) SearchBytes() (bytes int64) {
	info, m := p.Graph.Info(), methods[p.spec.Method]
	if p.spec.Knowledge > 0 {
		bytes += int64(p.spec.Knowledge * float64(p.Graph.Bytes()+2*nettack.TableBytes(info)))
		info.Nodes = p.seen()
		if p.spec.Method == spec.GFAttack {
			bytes += gfattack.Bytes(info)
		}
	}
	if m.scoresAllPairs {
		const perPair = 64
		bytes += int64(perPair * p.spec.MostAttackers() * info.Nodes)
	}
	if p.guide != nil {
		bytes += p.guide.Bytes(info)
	}
	return bytes
}
