package model

import (
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// The learning rate and the weight decay suit features whose typical binary exponent lies between
// these. Far from them a network learns nothing, and then looks robust.
const lowExponent, highExponent = -5, 2

// magnitudes sums up the binary exponents of values that are not zero. Their mean is moved little by
// an outlier.
type magnitudes struct{ count, sum, highest int }

func (m *magnitudes) add(x float32) {
	if biased := int(math.Float32bits(x) >> 23 & 0xff); biased > 0 {
		m.merge(magnitudes{count: 1, sum: biased, highest: biased})
	}
}

func (m *magnitudes) merge(other magnitudes) {
	*m = magnitudes{m.count + other.count, m.sum + other.sum, max(m.highest, other.highest)}
}

// shift returns the power of two that brings the values into range. Growth stops before the largest leaves it.
func (m magnitudes) shift() int {
	const bias, mostGrowth = 127, 100 // which keeps a weight times the scale within float32
	switch typical := m.sum/max(m.count, 1) - bias; {
	case m.count > 0 && typical < lowExponent:
		return max(0, min(-typical, highExponent-(m.highest-bias), mostGrowth))
	case typical > highExponent:
		return -typical
	default:
		return 0
	}
}

// featureScales returns a power of two for each feature that brings it into range, or nil if all
// are there. Features that most nodes lack grow only together: a rare word of little weight must
// stay so. The first layer absorbs the scales exactly.
func featureScales(g *graph.Graph) []float32 {
	features := g.Features()
	if features.Columns == 0 || features.Binary() {
		return nil
	}
	columns := make([]magnitudes, features.Columns)
	for _, v := range g.EveryNode() {
		indices, values := features.Row(v)
		for i, x := range values {
			if indices != nil {
				i = int(indices[i])
			}
			columns[i].add(x)
		}
	}
	var rare magnitudes
	isRare := func(m magnitudes) bool { return 2*m.count < g.Nodes() && m.shift() >= 0 }
	for _, m := range columns {
		if isRare(m) {
			rare.merge(m)
		}
	}
	scales := make([]float32, len(columns))
	for i, m := range columns {
		if isRare(m) {
			m = rare
		}
		scales[i] = float32(math.Ldexp(1, m.shift()))
	}
	if slices.Min(scales) == 1 && slices.Max(scales) == 1 {
		return nil
	}
	return scales
}

func (in inputs) scale(scales []float32) {
	for v := 0; v < in.values.Rows && in.dense(); v++ {
		for i, scale := range scales {
			in.values.Row(v)[i] *= scale
		}
	}
	for e, i := range in.pattern.Indices {
		in.values.Row(0)[e] *= scales[i]
	}
}

// absorb makes a network that was trained on scaled features take them as they are.
func (n *network) absorb(scales []float32) {
	for _, w := range n.projecting() {
		for i := 0; i < len(scales) && w != nil; i++ {
			for k := range w.Row(i) {
				w.Row(i)[k] *= scales[i]
			}
		}
	}
}
