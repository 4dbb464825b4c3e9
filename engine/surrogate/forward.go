// Package surrogate is the model that Nettack attacks: a two-layer graph convolutional network
// without its ReLU (Zügner, Akbarnejad and Günnemann, KDD 2018).
//
// Its logits are Z = Â²XW with Â = D^(-1/2) (A + I) D^(-1/2). A graph without features has X = I,
// which is never stored. Throughout, d_v is v's degree plus one, and N[v] is v with its neighbours.
package surrogate

import (
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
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

// forward fills G and P from W.
func (m *Model) forward() {
	if features := m.Graph.Features(); features.Columns > 0 {
		multiply(m.G, features, m.W)
	} else {
		copy(m.G.Data, m.W.Data)
	}
	m.propagate()
}

// propagate fills G and P, given XW in G.
func (m *Model) propagate() {
	divideByRootDegree(m.Graph, m.G)
	sumNeighborhoods(m.Graph, m.P, m.G)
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

// logitsTo sets row i of dst to the logits of nodes[i].
func (m *Model) logitsTo(dst simd.Table, nodes []int32) {
	forEachRow(len(nodes), func(i int32) {
		m.SumTo(dst.Row(i), nodes[i])
		scale(dst.Row(i), inverseRootDegree(m.Graph, nodes[i]))
	})
}
