package wire

import (
	"github.com/graphsiege/graphsiege/engine/spec"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// EncodeOverview converts an overview.
func EncodeOverview(o spec.Overview) *pb.Overview {
	m := &pb.Overview{
		Graph: &pb.Overview_Graph{
			Nodes:    uint64(o.Graph.Nodes),
			Edges:    uint64(o.Graph.Edges),
			Features: uint64(o.Graph.Features),
			Classes:  uint64(o.Graph.Classes),
		},
		Accuracy: encodeAccuracy(o.Accuracy),
		Audit:    encodeAudit(o.Audit),
		Targets:  uint64(o.Targets),
		Notes:    o.Notes,
	}
	if o.Model != nil {
		m.Model = &pb.Overview_Model{Layers: o.Model.Layers, Accuracy: encodeAccuracy(o.Model.Accuracy), AllNodes: o.Model.AllNodes}
	}
	return m
}

// DecodeOverview converts an overview.
func DecodeOverview(m *pb.Overview) spec.Overview {
	g := m.GetGraph()
	o := spec.Overview{
		Graph:    spec.GraphInfo{Nodes: int(g.GetNodes()), Edges: int(g.GetEdges()), Features: int(g.GetFeatures()), Classes: int(g.GetClasses())},
		Accuracy: decodeAccuracy(m.GetAccuracy()),
		Audit:    decodeAudit(m.GetAudit()),
		Targets:  int(m.GetTargets()),
		Notes:    m.GetNotes(),
	}
	if model := m.GetModel(); model != nil {
		o.Model = &spec.ModelInfo{Layers: model.GetLayers(), Accuracy: decodeAccuracy(model.GetAccuracy()), AllNodes: model.GetAllNodes()}
	}
	return o
}

func encodeAccuracy(a spec.Accuracy) *pb.Overview_Accuracy {
	return &pb.Overview_Accuracy{Nodes: uint64(a.Nodes), Correct: a.Correct, Majority: a.Majority}
}

func decodeAccuracy(m *pb.Overview_Accuracy) spec.Accuracy {
	return spec.Accuracy{Nodes: int(m.GetNodes()), Correct: m.GetCorrect(), Majority: m.GetMajority()}
}
