// Package surrogate is the model that Nettack attacks: a two-layer graph convolutional network
// without its ReLU (Zügner, Akbarnejad and Günnemann, KDD 2018).
//
// Its logits are Z = Â²XW with Â = D^(-1/2) (A + I) D^(-1/2). A graph without features has X = I,
// which is never stored. Throughout, d_v is v's degree plus one, and N[v] is v with its neighbours.
package surrogate

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Model is the surrogate applied to one graph. Its tables have a column for each class, and
// hold the same bits on every processor.
type Model struct {
	Graph *graph.Graph
	// W has a row for each feature.
	W simd.Table
	// G has the row (XW)_v / √d_v for each node.
	G simd.Table
	// P has the row Σ G_x over x in N[v] for each node.
	P simd.Table
}

// rowsPerTask keeps a parallel task near a millisecond.
const rowsPerTask = 2048

// Apply runs weights, of features × classes, over g. Its errors match [spec.ErrInvalid].
func Apply(g *graph.Graph, weights *mat.Dense) (*Model, error) {
	if err := CheckWeights(g, weights); err != nil {
		return nil, err
	}
	inputs, classes := weights.Dims()
	m := &Model{Graph: g, W: simd.NewTable(inputs, classes), G: simd.NewTable(g.Nodes(), classes), P: simd.NewTable(g.Nodes(), classes)}
	for i := range inputs {
		copy(m.W.Row(int32(i)), weights.RawRowView(i))
	}
	m.forward()
	return m, nil
}

// inputs returns the number of rows that weights for g have.
func inputs(g *graph.Graph) int {
	if columns := g.Features().Columns; columns > 0 {
		return columns
	}
	return g.Nodes()
}

func checkClasses(g *graph.Graph) error {
	switch classes := g.Classes(); len(classes) {
	case 0:
		return spec.Invalidf("the graph has no labels; a classifier needs at least two classes")
	case 1:
		return spec.Invalidf("the graph has one class only, %q; a classifier needs at least two", classes[0])
	default:
		return nil
	}
}

// maxWeight is far above any trained weight, and keeps every product within float64.
const maxWeight = 1e30

// CheckWeights reports why weights cannot be a surrogate for g.
func CheckWeights(g *graph.Graph, weights *mat.Dense) error {
	if err := checkClasses(g); err != nil {
		return err
	}
	rows, columns := weights.Dims()
	if rows != inputs(g) || columns != len(g.Classes()) {
		unit := "features"
		if g.Features().Columns == 0 {
			unit = "nodes, as it has no features,"
		}
		return spec.Invalidf("the surrogate's weights have shape %d x %d, but the graph needs %d x %d (%s x classes)",
			rows, columns, inputs(g), len(g.Classes()), unit)
	}
	for i := range rows {
		for k, x := range weights.RawRowView(i) {
			if !(math.Abs(x) <= maxWeight) {
				return spec.Invalidf("the surrogate's weight in row %d, column %d is %v; weights must be finite and within ±%g", i, k, x, maxWeight)
			}
		}
	}
	return nil
}

// forward fills G and P from W.
func (m *Model) forward() {
	g := m.Graph
	var everyColumn []int32
	if g.Features().Dense() {
		for i := range int32(g.Features().Columns) {
			everyColumn = append(everyColumn, i)
		}
	}
	parallel.For(g.Nodes(), rowsPerTask, func(lo, hi int) {
		var scales []float64
		for v := int32(lo); v < int32(hi); v++ {
			row := m.G.Row(v)
			clear(row)
			indices, values := g.Features().Row(v)
			switch {
			case g.Features().Columns == 0:
				copy(row, m.W.Row(v))
			case values == nil:
				m.W.AddRows(row, indices)
			default:
				if indices == nil {
					indices = everyColumn
				}
				scales = scales[:0]
				for _, x := range values {
					scales = append(scales, float64(x))
				}
				m.W.AddScaledRows(row, indices, scales)
			}
			scale(row, 1/math.Sqrt(float64(g.Degree(v)+1)))
		}
	})
	parallel.For(g.Nodes(), rowsPerTask, func(lo, hi int) {
		for v := int32(lo); v < int32(hi); v++ {
			copy(m.P.Row(v), m.G.Row(v))
			m.G.AddRows(m.P.Row(v), g.Neighbors(v))
		}
	})
}

func scale(row []float64, factor float64) {
	for k := range row {
		row[k] *= factor
	}
}

// SumTo sets dst[:m.P.Stride] to Σ P_w / d_w over w in N[u], which is u's logits times √d_u.
func (m *Model) SumTo(dst []float64, u int32) {
	copy(dst, m.P.Row(u))
	scale(dst, 1/float64(m.Graph.Degree(u)+1))
	var scales [64]float64
	for rest := m.Graph.Neighbors(u); len(rest) > 0; {
		batch := rest[:min(len(rest), len(scales))]
		for i, w := range batch {
			scales[i] = 1 / float64(m.Graph.Degree(w)+1)
		}
		m.P.AddScaledRows(dst, batch, scales[:])
		rest = rest[len(batch):]
	}
}
