package attack

import (
	"fmt"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// Overview describes the graph, the targets, and how the surrogate and the model do. With audit
// set, it leaves out what holds for one method alone.
func (p *Problem) Overview(targets []int32, audit bool) spec.Overview {
	o := p.Problem.Overview()
	o.Targets = len(targets)
	note := func(format string, args ...any) { o.Notes = append(o.Notes, fmt.Sprintf(format, args...)) }
	if p.spec.Knowledge > 0 {
		note("The attacker sees only the %d nodes nearest to each target, and trains its own surrogate there.", p.seen())
	}
	if unlabelled := count(targets, func(v int32) bool { return p.Graph.Label(v) == graph.NoLabel }); unlabelled > 0 {
		note("Targets without a label (%d of %d) take their clean prediction as their class, and so count as correct.", unlabelled, len(targets))
	}
	if p.victim != nil {
		o.Model = new(p.victim.Info())
		o.Notes = append(o.Notes, o.Model.Warnings()...)
	}
	if audit {
		split := p.Graph.Split(p.spec.Seed)
		if known := count(targets, func(v int32) bool { return split[v] == graph.Train || split[v] == graph.Validation }); known > 0 {
			note("%d of the first split's %d targets are training or validation nodes. Victims learn their labels, so they look more robust than test nodes.", known, len(targets))
		}
	} else if advice := p.advice(); advice != "" {
		note("%s", advice)
	}
	return o
}

// advice says why a target that survives this attack may fall to another.
func (p *Problem) advice() string {
	switch m := p.spec.Method; {
	case p.guide != nil && p.victim != nil && p.guide != p.victim:
		return fmt.Sprintf("This model has no gradient by edge weights, so %v follows the surrogate's.", m)
	case m == spec.IGFGSM || m == spec.IGJSMA:
		return "Integrated gradients favour removals, of features above all. A target that survives them may fall to --only add, or to --method fga."
	case m.IsNettack() && p.victim != nil && p.victim.HasEdgeGradients():
		return "Nettack chooses its flips on the surrogate, so they need not suit the model. A target that survives may fall to --method fga, which follows the model's own gradient."
	default:
		return ""
	}
}

func count(nodes []int32, holds func(int32) bool) (n int) {
	for _, v := range nodes {
		if holds(v) {
			n++
		}
	}
	return n
}
