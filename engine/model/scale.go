package model

import (
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// The learning rate and the weight decay suit features whose largest magnitude is within these. Far
// from them a network learns nothing, and then looks robust.
const smallFeatures, largeFeatures = 1. / 8, 16

// featureScales returns a power of two for each feature that brings it into range, or nil if all
// are there. Each that is large shrinks alone, but small ones grow only together: a rare word of
// little weight must stay so. The first layer absorbs the scales exactly.
func featureScales(g *graph.Graph) []float32 {
	features := g.Features()
	if features.Columns == 0 || features.Binary() {
		return nil
	}
	largest := make([]float32, features.Columns)
	for _, v := range g.EveryNode() {
		indices, values := features.Row(v)
		for i, x := range values {
			if indices != nil {
				i = int(indices[i])
			}
			if magnitude := math.Float32frombits(math.Float32bits(x) &^ (1 << 31)); magnitude > largest[i] {
				largest[i] = magnitude
			}
		}
	}
	overall := slices.Max(largest)
	if overall >= smallFeatures && overall <= largeFeatures {
		return nil
	}
	toOne := func(magnitude float32) float32 {
		const mostGrowth = 100 // keeps the scale, and a weight times it, within float32
		_, exponent := math.Frexp(float64(magnitude))
		return float32(math.Ldexp(1, min(1-exponent, mostGrowth)))
	}
	scales := slices.Repeat([]float32{1}, features.Columns)
	for i, magnitude := range largest {
		if overall < smallFeatures {
			scales[i] = toOne(overall)
		} else if magnitude > largeFeatures {
			scales[i] = toOne(magnitude)
		}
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
