package wire

import (
	"github.com/graphsiege/graphsiege/engine/spec"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// EncodeSpec converts a spec that is valid.
func EncodeSpec(s spec.Spec) *pb.Spec {
	m := &pb.Spec{
		Graph:            s.Graph,
		LargestComponent: s.LargestComponent,
		Binarize:         s.Binarize,
		Surrogate:        s.Surrogate,
		Model:            s.Model,
		Seed:             s.Seed,
		Method:           EncodeEnum[pb.Method](s.Method),
		Knowledge:        s.Knowledge,
		Audit:            encodeAudit(s.Audit),
		Targets: &pb.Targets{
			Ids:    s.Targets.IDs,
			Random: uint32(s.Targets.Random),
			Set:    EncodeEnum[pb.TargetSet](s.Targets.Set),
		},
		Perturb:            EncodeEnum[pb.Perturb](s.Perturb),
		Only:               EncodeEnum[pb.Direction](s.Only),
		Influencers:        uint32(s.Influencers),
		Attackers:          s.Attackers,
		Frozen:             s.Frozen,
		TargetClass:        s.TargetClass,
		UntilMisclassified: s.UntilMisclassified,
		Cumulative:         s.Cumulative,
		DegreeTest:         encodeConstraint(s.DegreeTest),
		CooccurrenceTest:   encodeConstraint(s.CooccurrenceTest),
		Exhaustive:         s.Exhaustive,
		Plan:               EncodeEnum[pb.Plan](s.Plan),
	}
	switch flips := uint32(s.Budget.Flips); {
	case s.Budget.PlusDegree:
		m.Budget = &pb.Budget{DegreePlus: &flips}
	case flips > 0:
		m.Budget = &pb.Budget{Flips: &flips}
	}
	return m
}

// DecodeSpec converts all of a spec but its inline graph.
func DecodeSpec(m *pb.Spec) spec.Spec {
	s := spec.Spec{
		Graph:            m.GetGraph(),
		LargestComponent: m.GetLargestComponent(),
		Binarize:         m.GetBinarize(),
		Surrogate:        m.GetSurrogate(),
		Model:            m.GetModel(),
		Seed:             m.GetSeed(),
		Method:           DecodeEnum[spec.Method](m.GetMethod()),
		Knowledge:        m.GetKnowledge(),
		Audit:            decodeAudit(m.GetAudit()),
		Targets: spec.Targets{
			IDs:    m.GetTargets().GetIds(),
			Random: int(m.GetTargets().GetRandom()),
			Set:    DecodeEnum[spec.TargetSet](m.GetTargets().GetSet()),
		},
		Budget:             spec.Budget{Flips: int(m.GetBudget().GetFlips())},
		Perturb:            DecodeEnum[spec.Perturb](m.GetPerturb()),
		Only:               DecodeEnum[spec.Direction](m.GetOnly()),
		Influencers:        int(m.GetInfluencers()),
		Attackers:          m.GetAttackers(),
		Frozen:             m.GetFrozen(),
		TargetClass:        m.GetTargetClass(),
		UntilMisclassified: m.GetUntilMisclassified(),
		Cumulative:         m.GetCumulative(),
		DegreeTest:         decodeConstraint(m.GetDegreeTest()),
		CooccurrenceTest:   decodeConstraint(m.GetCooccurrenceTest()),
		Exhaustive:         m.GetExhaustive(),
		Plan:               DecodeEnum[spec.Plan](m.GetPlan()),
	}
	if budget := m.GetBudget(); budget != nil && budget.DegreePlus != nil {
		s.Budget = spec.Budget{Flips: int(budget.GetDegreePlus()), PlusDegree: true}
	}
	if m.GetInlineGraph() != nil && m.GetTargets() == nil {
		s.Targets.Set = spec.All
	}
	return s
}

func encodeConstraint(c spec.Constraint) *pb.Constraint {
	return &pb.Constraint{Use: EncodeEnum[pb.Switch](c.Use), Threshold: c.Threshold}
}

func decodeConstraint(m *pb.Constraint) spec.Constraint {
	return spec.Constraint{Use: DecodeEnum[spec.Switch](m.GetUse()), Threshold: m.GetThreshold()}
}
