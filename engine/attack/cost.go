package attack

import (
	"github.com/graphsiege/graphsiege/engine/gfattack"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// Efforts are rough times, and count in steps of Nettack's search.

// passEffort is that of one gradient over the whole graph.
func passEffort(info spec.GraphInfo) int { return 1 + (info.Nodes+info.Edges)/600 }

// TrainingEffort is the effort of training a model.
func TrainingEffort(info spec.GraphInfo) int {
	const passes = 100
	return passes * passEffort(info)
}

// Effort is the effort of the attack on a target.
func (p *Problem) Effort(target int32) int {
	const judging = 3
	flips, pass := max(p.spec.Budget.For(p.Graph.Degree(target)), 1), passEffort(p.Graph.Info())
	effort := flips * p.spec.MostAttackers()
	if m := methods[p.spec.Method]; m.scoresAllPairs {
		effort += pass * (flips + m.passesPerTarget)
	}
	if p.spec.Knowledge > 0 {
		effort += TrainingEffort(p.Graph.Info())
	}
	if p.victim != nil {
		effort += flips * judging
	}
	return effort
}

// Bytes estimates the memory that the problem holds beside its parts.
func (p *Problem) Bytes() int64 {
	info := p.Graph.Info()
	if p.guide == nil {
		return int64(info.Nodes)
	}
	const perNode, perEdge, perClass = 24, 8, 4
	return int64((perNode+perClass*(info.Classes+8))*(info.Nodes+info.Features) + perEdge*info.Edges)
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
