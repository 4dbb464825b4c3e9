package generate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
)

func (s Shape) drawFeatures(labels []int32) graph.Features {
	switch {
	case s.Features == 0:
		return graph.Features{}
	case s.Dense:
		return s.drawGaussians(labels)
	default:
		return s.drawWords(labels)
	}
}

// signal is how far one node's features lean towards its class, in deviations of their noise.
// Two hops average much of the noise away, so it falls as the degree rises. The constant is
// fitted so that a linear GCN gets about four nodes in five right at the default homophily.
// Beyond a mean degree of 30 or so, the edges alone give the class away.
func (s Shape) signal() float64 {
	meanDegree := 2 * float64(s.Edges) / float64(s.Nodes)
	return 4.2 / math.Sqrt(1+meanDegree)
}

// drawGaussians adds unit noise to a random centre for each class.
func (s Shape) drawGaussians(labels []int32) graph.Features {
	random, spread := s.random(describingClasses, 0), s.signal()/math.Sqrt(float64(s.Features))
	centres := make([]float32, s.Classes*s.Features)
	for i := range centres {
		centres[i] = float32(spread * random.NormFloat64())
	}
	f := graph.Features{Columns: s.Features, Values: make([]float32, s.Nodes*s.Features)}
	s.forNodes(describingNodes, func(random *rand.Rand, lo, hi int) {
		for v := lo; v < hi; v++ {
			_, row := f.Row(int32(v))
			for i, centre := range centres[int(labels[v])*s.Features:][:s.Features] {
				row[i] = centre + float32(random.NormFloat64())
			}
		}
	})
	return f
}

// wordsPerNode is the most columns that are 1 in a row.
func (s Shape) wordsPerNode() int { return min(20, (s.Features+3)/4) }

// drawWords gives each class a topic, which is a run of columns. A node draws some of its words
// from its class's topic and the rest from all columns.
func (s Shape) drawWords(labels []int32) graph.Features {
	words, topicSize := s.wordsPerNode(), max(s.Features/s.Classes, 1)
	onTopic := s.signal() / math.Sqrt(float64(words*s.Classes))
	indices := make([]int32, s.Nodes*words)
	s.forNodes(describingNodes, func(random *rand.Rand, lo, hi int) {
		for v := lo; v < hi; v++ {
			row, topic := indices[v*words:][:words], int(labels[v])*s.Features/s.Classes
			for i := range row {
				if random.Float64() < onTopic {
					row[i] = int32(topic + random.IntN(topicSize))
				} else {
					row[i] = int32(random.IntN(s.Features))
				}
			}
			slices.Sort(row)
		}
	})
	f := graph.Features{Columns: s.Features, Starts: make([]int64, 1, s.Nodes+1), Indices: indices[:0]}
	for row := range slices.Chunk(indices, words) {
		f.Indices = append(f.Indices, slices.Compact(row)...)
		f.Starts = append(f.Starts, int64(len(f.Indices)))
	}
	return f
}
