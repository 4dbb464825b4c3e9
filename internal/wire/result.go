package wire

import (
	"google.golang.org/protobuf/proto"

	"github.com/graphsiege/graphsiege/engine/spec"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// EncodeResult converts a result.
func EncodeResult(r spec.Result) *pb.Result {
	return &pb.Result{
		Target:       r.Target,
		Label:        r.Label,
		Degree:       new(uint32(r.Degree)),
		Attackers:    r.Attackers,
		MarginBefore: new(r.MarginBefore),
		MarginAfter:  new(r.MarginAfter),
		Status:       EncodeEnum[pb.Status](r.Status),
		FlipsToBreak: optional[uint32](r.FlipsToBreak),
		Stop:         EncodeEnum[pb.Stop](r.Stop),
		Flips:        Each(r.Flips, EncodeFlip),
	}
}

// DecodeResult converts a result.
func DecodeResult(m *pb.Result) spec.Result {
	return spec.Result{
		Target:       m.GetTarget(),
		Label:        m.GetLabel(),
		Degree:       int(m.GetDegree()),
		Attackers:    append([]string{}, m.GetAttackers()...),
		MarginBefore: m.GetMarginBefore(),
		MarginAfter:  m.GetMarginAfter(),
		Status:       DecodeEnum[spec.Status](m.GetStatus()),
		FlipsToBreak: optional[int](m.FlipsToBreak),
		Stop:         DecodeEnum[spec.Stop](m.GetStop()),
		Flips:        Each(m.GetFlips(), DecodeFlip),
	}
}

// EncodeFlip converts a flip.
func EncodeFlip(f spec.Flip) *pb.Flip {
	return &pb.Flip{
		Kind:        EncodeEnum[pb.Kind](f.Kind),
		Node:        f.Node,
		Other:       f.Other,
		Feature:     optional[uint32](f.Feature),
		FeatureName: f.FeatureName,
		Margin:      new(f.Margin),
	}
}

// DecodeFlip converts a flip.
func DecodeFlip(m *pb.Flip) spec.Flip {
	return spec.Flip{
		Kind:        DecodeEnum[spec.Kind](m.GetKind()),
		Node:        m.GetNode(),
		Other:       m.GetOther(),
		Feature:     optional[int](m.Feature),
		FeatureName: m.GetFeatureName(),
		Margin:      m.GetMargin(),
	}
}

func optional[To, From int | uint32](n *From) *To {
	if n == nil {
		return nil
	}
	return new(To(*n))
}

// MarshalResult returns a result as a segment holds it.
func MarshalResult(r spec.Result) ([]byte, error) { return proto.Marshal(EncodeResult(r)) }

// UnmarshalResult reads one result of a segment.
func UnmarshalResult(encoded []byte) (spec.Result, error) {
	m := new(pb.Result)
	err := proto.Unmarshal(encoded, m)
	return DecodeResult(m), err
}

// EncodeOverview converts an overview.
func EncodeOverview(o spec.Overview) *pb.Overview {
	return &pb.Overview{
		Graph: &pb.Overview_Graph{
			Nodes:    uint64(o.Graph.Nodes),
			Edges:    uint64(o.Graph.Edges),
			Features: uint64(o.Graph.Features),
			Classes:  uint64(o.Graph.Classes),
		},
		Accuracy: &pb.Overview_Accuracy{Nodes: uint64(o.Accuracy.Nodes), Correct: o.Accuracy.Correct, Majority: o.Accuracy.Majority},
		Targets:  uint64(o.Targets),
		Notes:    o.Notes,
	}
}

// DecodeOverview converts an overview.
func DecodeOverview(m *pb.Overview) spec.Overview {
	g, a := m.GetGraph(), m.GetAccuracy()
	return spec.Overview{
		Graph:    spec.GraphInfo{Nodes: int(g.GetNodes()), Edges: int(g.GetEdges()), Features: int(g.GetFeatures()), Classes: int(g.GetClasses())},
		Accuracy: spec.Accuracy{Nodes: int(a.GetNodes()), Correct: a.GetCorrect(), Majority: a.GetMajority()},
		Targets:  int(m.GetTargets()),
		Notes:    m.GetNotes(),
	}
}
