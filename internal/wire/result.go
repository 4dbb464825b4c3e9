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
		Trial:        encodeTrial(r.Trial),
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
		Trial:        decodeTrial(m.GetTrial()),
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
