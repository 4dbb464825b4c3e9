package model

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/portable"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// agreement is the difference, relative to a row's spread or to 1, that float32 in another order of
// summation stays well within, and that another architecture does not.
const agreement = 1e-3

// ErrDiffers marks outputs that have the right shape, and other values.
var ErrDiffers = spec.Invalidf("the model differs from these outputs")

// Compare checks the model against its outputs from elsewhere, which may be logits, their
// log-softmax or probabilities. It returns the largest difference. Errors match [spec.ErrInvalid].
func (a *Applied) Compare(outputs *mat.Dense) (largest float64, err error) {
	rows, columns := outputs.Dims()
	rowOf, fits := rowsOf(a.Graph, rows)
	if !fits || columns != a.Outputs() {
		return 0, spec.Invalidf("its shape is %d x %d, and the model gives %d x %d (nodes x classes)", rows, columns, a.Graph.Nodes(), a.Outputs())
	}
	probabilities, differing, example := areProbabilities(outputs), 0, ""
	var ours []float64
	for v, row := range rowOf {
		v, theirs := int32(v), outputs.RawRowView(int(row))
		if ours = a.LogitsOf(ours, v); probabilities {
			portable.Softmax(ours)
		} else {
			floats.AddConst(theirs[0]-ours[0], ours)
		}
		difference := floats.Distance(ours, theirs, math.Inf(1))
		if largest = max(largest, difference); !(difference <= agreement*max(1, slices.Max(theirs)-slices.Min(theirs))) {
			if differing++; differing == 1 {
				example = fmt.Sprintf("by %.3g at node %.100s", difference, a.Graph.ID(v))
			}
		}
	}
	if differing > 0 {
		return largest, fmt.Errorf("read as %v, %w at %d of %d nodes, such as %s", a.Model, ErrDiffers, differing, len(rowOf), example)
	}
	return largest, nil
}

// rowsOf returns each node's row among so many: its index or, in what is left of a larger graph, its id.
func rowsOf(g *graph.Graph, rows int) (rowOf []int32, fits bool) {
	rowOf = g.EveryNode()
	for v := 0; v < len(rowOf) && rows != g.Nodes(); v++ {
		row, err := strconv.ParseUint(g.ID(int32(v)), 10, 31)
		if rowOf[v] = int32(row); err != nil || int(row) >= rows {
			return nil, false
		}
	}
	return rowOf, true
}

func areProbabilities(outputs *mat.Dense) bool {
	rows, _ := outputs.Dims()
	for v := range rows {
		if row := outputs.RawRowView(v); slices.Min(row) < 0 || math.Abs(floats.Sum(row)-1) > agreement {
			return false
		}
	}
	return true
}

// Variants returns the models that have m's weights, and differ only in what a state_dict cannot say.
func (m *Model) Variants() (variants []*Model) {
	const mostHops = 5
	activations, hops := Activations, []int{0}
	if len(m.Layers) == 1 {
		activations = []Activation{m.Activation}
	}
	if m.has(SGC) {
		hops = []int{1, 2, 3, 4, mostHops}
	}
	for _, normalize := range []bool{false, true} {
		for _, activation := range activations {
			for _, count := range hops {
				v := &Model{Layers: slices.Clone(m.Layers), Activation: activation, NormalizeFeatures: normalize, Origin: m.Origin}
				for i := range v.Layers {
					if v.Layers[i].Kind == SGC {
						v.Layers[i].Hops = count
					}
				}
				variants = append(variants, v)
			}
		}
	}
	return variants
}
