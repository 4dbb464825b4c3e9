// Package taskwire converts the search's types for the calls between coordinator and workers. It
// stands apart from package wire so that the SDK does not link the engine.
package taskwire

import (
	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// EncodeQuery converts a query.
func EncodeQuery(q nettack.Query) *pb.Query {
	moves := wire.Each(q.Moves, func(m nettack.Move) uint64 { return uint64(m) })
	return &pb.Query{Target: q.Target, Label: q.Label, Attackers: q.Attackers, Moves: moves}
}

// DecodeQuery converts a query.
func DecodeQuery(m *pb.Query) nettack.Query {
	moves := wire.Each(m.GetMoves(), func(m uint64) nettack.Move { return nettack.Move(m) })
	return nettack.Query{Target: m.GetTarget(), Label: m.GetLabel(), Attackers: m.GetAttackers(), Moves: moves}
}

// EncodeOpening converts an opening.
func EncodeOpening(o nettack.Opening) *pb.Opening {
	return &pb.Opening{Query: EncodeQuery(o.Query), Result: wire.EncodeResult(o.Result), Budget: uint64(o.Budget), UntilBroken: o.UntilBroken}
}

// DecodeOpening converts an opening.
func DecodeOpening(m *pb.Opening) nettack.Opening {
	return nettack.Opening{
		Query:       DecodeQuery(m.GetQuery()),
		Result:      wire.DecodeResult(m.GetResult()),
		Budget:      int(m.GetBudget()),
		UntilBroken: m.GetUntilBroken(),
	}
}

// EncodeCandidate converts a candidate.
func EncodeCandidate(c nettack.Candidate) *pb.Candidate {
	m := &pb.Candidate{Finding: wire.EncodeEnum[pb.Finding](c.Finding), Move: uint64(c.Move), Rank: c.Rank, Broken: c.Broken}
	if c.Finding == nettack.Found {
		m.Flip = wire.EncodeFlip(c.Flip)
	}
	return m
}

// DecodeCandidate converts a candidate.
func DecodeCandidate(m *pb.Candidate) nettack.Candidate {
	c := nettack.Candidate{Finding: wire.DecodeEnum[nettack.Finding](m.GetFinding()), Move: nettack.Move(m.GetMove()), Rank: m.GetRank(), Broken: m.GetBroken()}
	if c.Finding == nettack.Found {
		c.Flip = wire.DecodeFlip(m.GetFlip())
	}
	return c
}

// DecodeInlineGraph converts a graph that a request spells out.
func DecodeInlineGraph(m *pb.InlineGraph) dataset.Listing {
	return dataset.Listing{
		Nodes: wire.Each(m.GetNodes(), func(n *pb.InlineGraph_Node) dataset.Node {
			return dataset.Node{ID: n.GetId(), Label: n.GetLabel(), Features: n.GetFeatures()}
		}),
		Edges: wire.Each(m.GetEdges(), func(e *pb.InlineGraph_Edge) [2]string { return [2]string{e.GetFrom(), e.GetTo()} }),
	}
}
