package nettack

import (
	"cmp"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Move is a flip in node indices. Of two moves that leave the same margin, the lower wins:
// edges before features, then the lower attacker, then the lower other index.
type Move uint64

const (
	indexBits       = 31
	featureBit Move = 1 << (2 * indexBits)
)

// EdgeMove flips the edge between an attacker and another node.
func EdgeMove(attacker, other int32) Move { return Move(attacker)<<indexBits | Move(other) }

// FeatureMove flips a feature of an attacker.
func FeatureMove(attacker, feature int32) Move { return featureBit | EdgeMove(attacker, feature) }

// IsEdge reports whether the move flips an edge, and not a feature.
func (m Move) IsEdge() bool { return m < featureBit }

// Attacker returns the node whose edge or feature is flipped.
func (m Move) Attacker() int32 { return int32(m>>indexBits) & (1<<indexBits - 1) }

// Other returns the far end of the edge, or the feature.
func (m Move) Other() int32 { return int32(m) & (1<<indexBits - 1) }

// Apply makes the move on an overlay.
func (m Move) Apply(o *graph.Overlay) {
	if m.IsEdge() {
		o.Flip(m.Attacker(), m.Other())
	} else {
		o.FlipFeature(m.Attacker(), m.Other())
	}
}

// A Query asks for one target's next flip. It holds all that a [Searcher] needs to know.
type Query struct {
	Target    int32
	Label     int32
	Attackers []int32
	Moves     []Move // made so far, in order
}

// A Finding says what a search of some candidates came to. Higher is better.
type Finding uint8

// The values of Finding.
const (
	NoneAdmissible Finding = iota
	NoGain
	Found
	// NoSurrogate says that the attacker has nothing to search with. All shards would agree.
	NoSurrogate
)

// A Candidate answers a [Query]. Only its Finding is set, unless that is Found.
type Candidate struct {
	Finding Finding
	Move    Move
	// Rank orders the answers of shards, lowest first. It is the surrogate's margin, even where
	// the flip has another model's.
	Rank float64
	Flip spec.Flip
	// Broken says that the attack has reached its goal once the flip is made.
	Broken bool
}

// Better reduces the answers of two shards to one. It is commutative and associative.
func Better(a, b Candidate) Candidate {
	if cmp.Or(cmp.Compare(b.Finding, a.Finding), cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Move, b.Move)) <= 0 {
		return a
	}
	return b
}
