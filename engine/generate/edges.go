package generate

import (
	"math"
	"math/rand/v2"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// cubedShare is the share of links that favour low ranks. It sets the size of the hubs: about
// 6,000 neighbours in a graph as large as ogbn-arxiv.
const cubedShare = 0.54

// A quota counts the links that a node makes to lower ranks, inside its class and outside.
type quota struct{ inside, outside int32 }

// drawEdges returns each edge at one of its ends, as [graph.Parts] groups them.
func (s Shape) drawEdges(nodeAt []int32) (starts []int64, ends []int32) {
	quotas := s.dealQuotas()
	starts = make([]int64, s.Nodes+1)
	for rank, q := range quotas {
		starts[nodeAt[rank]+1] = int64(q.inside + q.outside)
	}
	for v := range s.Nodes {
		starts[v+1] += starts[v]
	}
	ends = make([]int32, s.Edges)
	s.forNodes(linking, func(random *rand.Rand, lo, hi int) {
		chosen := graph.NewSet(hi)
		for rank := lo; rank < hi; rank++ {
			links := ends[starts[nodeAt[rank]]:][:0]
			class, classmates := rank%s.Classes, rank/s.Classes
			for _, i := range choose(&chosen, random, int(quotas[rank].inside), classmates) {
				links = append(links, nodeAt[int(i)*s.Classes+class])
			}
			for _, i := range choose(&chosen, random, int(quotas[rank].outside), rank-classmates) {
				links = append(links, nodeAt[s.outsider(int(i), class)])
			}
		}
	})
	return starts, ends
}

// outsider returns the i-th rank that is not in the class.
func (s Shape) outsider(i, class int) int {
	round, other := i/(s.Classes-1), i%(s.Classes-1)
	if other >= class {
		other++
	}
	return round*s.Classes + other
}

// choose returns count different numbers below limit, with a taste for low ones. The slice is
// valid until chosen is used again.
func choose(chosen *graph.Set, random *rand.Rand, count, limit int) []int32 {
	chosen.Clear()
	if count > limit/2 {
		// Drawing would mostly hit numbers already chosen, so offer each once (Knuth's algorithm S).
		for i := range limit {
			if random.IntN(limit-i) < count-len(chosen.Members()) {
				chosen.Append(int32(i))
			}
		}
	}
	for len(chosen.Members()) < count {
		// The cube of a uniform number gives the degrees a power law with exponent 2.5.
		x := random.Float64()
		if random.Float64() < cubedShare {
			x *= x * x
		}
		chosen.Append(int32(x * float64(limit)))
	}
	return chosen.Members()
}

// dealQuotas shares out the edges in proportion to each node's activity. Activities vary widely,
// so that a graph of high mean degree still has nodes with an edge or two.
func (s Shape) dealQuotas() []quota {
	random := s.random(dealing, 0)
	activities := make([]uint8, s.Nodes)
	totalActivity, pairsInside := 0, 0
	for rank := range activities {
		activities[rank] = uint8(3 + random.IntN(8)*random.IntN(8))
		totalActivity += int(activities[rank])
		pairsInside += rank / s.Classes
	}
	pairsOutside := pairs(s.Nodes) - pairsInside
	edgesInside := clamp(int(math.Round(s.Homophily*float64(s.Edges))), s.Edges-pairsOutside, pairsInside)
	inside, outside := pile{edgesInside, pairsInside}, pile{s.Edges - edgesInside, pairsOutside}

	quotas := make([]quota, s.Nodes)
	for rank, activity := range activities {
		share, classmates, rounding := float64(activity)/float64(totalActivity), rank/s.Classes, random.Float64()
		// Rounding one up where the other goes down leaves fewer nodes without an edge.
		quotas[rank] = quota{inside.take(share, rounding, classmates), outside.take(share, 1-rounding, rank-classmates)}
		totalActivity -= int(activity)
	}
	return quotas
}

// A pile is the edges of one kind that are still to be dealt, and the pairs left to hold them.
type pile struct{ edges, pairs int }

// take deals a share of the pile to a node with so many possible partners. It deals more if the
// later nodes could not hold the rest.
func (p *pile) take(share, rounding float64, partners int) int32 {
	p.pairs -= partners
	count := clamp(int(float64(share*float64(p.edges))+rounding), p.edges-p.pairs, min(partners, p.edges))
	p.edges -= count
	return int32(count)
}

func clamp(x, lo, hi int) int { return min(max(x, lo), hi) }
