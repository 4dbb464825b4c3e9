package nettack

import (
	"cmp"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Move is a flip in node indices. Of two moves that leave the same margin, the lower wins:
// edges before features, then the lower attacker, then the lower other index.
type Move uint64

const (
	indexBits       = 31
	featureBit Move = 1 << (2 * indexBits)
)

func edgeMove(attacker, other int32) Move      { return Move(attacker)<<indexBits | Move(other) }
func featureMove(attacker, feature int32) Move { return featureBit | edgeMove(attacker, feature) }

func (m Move) isEdge() bool    { return m < featureBit }
func (m Move) attacker() int32 { return int32(m>>indexBits) & (1<<indexBits - 1) }
func (m Move) other() int32    { return int32(m) & (1<<indexBits - 1) }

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
)

// A Candidate answers a [Query]. Only its Finding is set, unless that is Found.
type Candidate struct {
	Finding Finding
	Move    Move
	Flip    spec.Flip
	// Broken says that the attack has reached its goal once the flip is made.
	Broken bool
}

// Better reduces the answers of two shards to one. It is commutative and associative.
func Better(a, b Candidate) Candidate {
	if cmp.Or(cmp.Compare(b.Finding, a.Finding), cmp.Compare(a.Flip.Margin, b.Flip.Margin), cmp.Compare(a.Move, b.Move)) <= 0 {
		return a
	}
	return b
}
