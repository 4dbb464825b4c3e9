package wire

import (
	"github.com/graphsiege/graphsiege/engine/spec"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

func encodeAudit(a *spec.Audit) *pb.Audit {
	if a == nil {
		return nil
	}
	return &pb.Audit{
		Methods:  Each(a.Methods, EncodeEnum[pb.Method, spec.Method]),
		Victims:  Each(a.Victims, func(v spec.Victim) string { return string(v) }),
		Splits:   uint32(a.Splits),
		Retrains: uint32(a.Retrains),
	}
}

func decodeAudit(m *pb.Audit) *spec.Audit {
	if m == nil {
		return nil
	}
	return &spec.Audit{
		Methods:  Each(m.GetMethods(), DecodeEnum[spec.Method, pb.Method]),
		Victims:  Each(m.GetVictims(), func(v string) spec.Victim { return spec.Victim(v) }),
		Splits:   int(m.GetSplits()),
		Retrains: int(m.GetRetrains()),
	}
}

func encodeTrial(t *spec.Trial) *pb.Trial {
	if t == nil {
		return nil
	}
	return &pb.Trial{
		Split:           new(uint32(t.Split)),
		Method:          EncodeEnum[pb.Method](t.Method),
		Victim:          string(t.Victim),
		Retrain:         new(uint32(t.Retrain)),
		Accuracy:        new(t.Accuracy),
		Majority:        new(t.Majority),
		Clean:           new(t.Clean),
		Evasion:         new(t.Evasion),
		Control:         new(t.Control),
		Poisoning:       new(t.Poisoning),
		DegreeStatistic: new(t.DegreeStatistic),
	}
}

func decodeTrial(m *pb.Trial) *spec.Trial {
	if m == nil {
		return nil
	}
	return &spec.Trial{
		Split:           int(m.GetSplit()),
		Method:          DecodeEnum[spec.Method](m.GetMethod()),
		Victim:          spec.Victim(m.GetVictim()),
		Retrain:         int(m.GetRetrain()),
		Accuracy:        m.GetAccuracy(),
		Majority:        m.GetMajority(),
		Clean:           m.GetClean(),
		Evasion:         m.GetEvasion(),
		Control:         m.GetControl(),
		Poisoning:       m.GetPoisoning(),
		DegreeStatistic: m.GetDegreeStatistic(),
	}
}

// EncodeVerdict converts a verdict.
func EncodeVerdict(v spec.Verdict) *pb.Verdict {
	share := func(mean float64, interval spec.Interval) *pb.Verdict_Share {
		return &pb.Verdict_Share{Mean: &mean, Low: &interval[0], High: &interval[1]}
	}
	return &pb.Verdict{
		Method:          EncodeEnum[pb.Method](v.Method),
		Victim:          string(v.Victim),
		Clean:           share(v.Clean, v.CleanInterval),
		Evasion:         share(v.Evasion, v.EvasionInterval),
		Control:         share(v.Control, v.ControlInterval),
		Poisoning:       share(v.Poisoning, v.PoisoningInterval),
		Accuracy:        v.Accuracy,
		Majority:        v.Majority,
		Attacks:         uint32(v.Attacks),
		Trials:          uint32(v.Trials),
		Flips:           v.Flips,
		Blocked:         uint32(v.Blocked),
		Noticeable:      uint32(v.Noticeable),
		DegreeStatistic: v.DegreeStatistic,
	}
}

// DecodeVerdict converts a verdict.
func DecodeVerdict(m *pb.Verdict) spec.Verdict {
	share := func(m *pb.Verdict_Share) (float64, spec.Interval) {
		return m.GetMean(), spec.Interval{m.GetLow(), m.GetHigh()}
	}
	v := spec.Verdict{
		Method:          DecodeEnum[spec.Method](m.GetMethod()),
		Victim:          spec.Victim(m.GetVictim()),
		Accuracy:        m.GetAccuracy(),
		Majority:        m.GetMajority(),
		Attacks:         int(m.GetAttacks()),
		Trials:          int(m.GetTrials()),
		Flips:           m.GetFlips(),
		Blocked:         int(m.GetBlocked()),
		Noticeable:      int(m.GetNoticeable()),
		DegreeStatistic: m.GetDegreeStatistic(),
	}
	v.Clean, v.CleanInterval = share(m.GetClean())
	v.Evasion, v.EvasionInterval = share(m.GetEvasion())
	v.Control, v.ControlInterval = share(m.GetControl())
	v.Poisoning, v.PoisoningInterval = share(m.GetPoisoning())
	return v
}
