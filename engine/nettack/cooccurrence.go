package nettack

import (
	"math/bits"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// cooccurrence links two different features if some node of the clean graph has both.
type cooccurrence struct {
	words   int       // in a row of links
	links   []uint64  // one bit for each pair
	weights []float64 // 1/k_j, where k_j counts the links of feature j
}

func newCooccurrence(g *graph.Graph) *cooccurrence {
	features := g.Features()
	words := (features.Columns + 63) / 64
	c := &cooccurrence{words: words, links: make([]uint64, features.Columns*words), weights: make([]float64, features.Columns)}

	// A node's features are gathered into words first, so a full row costs F²/64 and not F².
	type word struct {
		index int32
		bits  uint64
	}
	var packed []word
	for v := range int32(g.Nodes()) {
		own, _ := features.Row(v)
		packed = packed[:0]
		for _, i := range own {
			if len(packed) == 0 || packed[len(packed)-1].index != i/64 {
				packed = append(packed, word{index: i / 64})
			}
			packed[len(packed)-1].bits |= 1 << (i % 64)
		}
		for _, j := range own {
			row := c.row(j)
			for _, w := range packed {
				row[w.index] |= w.bits
			}
		}
	}
	for j := range int32(features.Columns) {
		row := c.row(j)
		row[j/64] &^= 1 << (j % 64)
		links := 0
		for _, w := range row {
			links += bits.OnesCount64(w)
		}
		c.weights[j] = 1 / (float64(links) + 1e-8)
	}
	return c
}

func (c *cooccurrence) row(i int32) []uint64 { return c.links[int(i)*c.words:][:c.words] }

// admits reports whether a node whose clean features are own may gain the feature: a random
// walker from own must reach it in one step with more than the threshold's share of the best chance.
func (c *cooccurrence) admits(own []int32, feature int32, threshold float64) bool {
	row := c.row(feature)
	var linked, total float64
	for _, j := range own {
		total += c.weights[j]
		linked += float64(c.weights[j] * float64(int64(row[j>>6]>>(j&63)&1)))
	}
	return linked > threshold*total
}
