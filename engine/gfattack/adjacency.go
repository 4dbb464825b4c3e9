package gfattack

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// An adjacency is D̃^(−1/2)·Ã·D̃^(−1/2), the symmetric form of the eigenproblem. Row v has entries in
// columns[starts[v]:starts[v+1]], of which the first is on the diagonal.
type adjacency struct {
	starts       []int
	columns      []int32
	inverseRoots []float64 // D̃^(−1/2)
}

func adjacencyBytes(info spec.GraphInfo) int64 { return 20*int64(info.Nodes) + 8*int64(info.Edges) }

func newAdjacency(g *graph.Graph) *adjacency {
	n := g.Nodes()
	m := &adjacency{starts: make([]int, n+1), columns: make([]int32, 0, n+2*g.Edges()), inverseRoots: make([]float64, n)}
	for v := range int32(n) {
		m.columns = append(append(m.columns, v), g.Neighbors(v)...)
		m.starts[v+1] = len(m.columns)
		m.inverseRoots[v] = 1 / math.Sqrt(float64(g.Degree(v)+1))
	}
	return m
}

// addProduct is a spectrum.Operator.
func (m *adjacency) addProduct(dst, x simd.Table, scale, shift float64) {
	const rowsPerTask = 1 << 13
	parallel.For(len(m.inverseRoots), rowsPerTask, func(lo, hi int) {
		var weights [256]float64 // a hub's row goes in parts, so that nothing is allocated
		for v := lo; v < hi; v++ {
			rowScale, diagonalShift := scale*m.inverseRoots[v], float64(scale*shift)
			for start, end := m.starts[v], m.starts[v+1]; start < end; start += len(weights) {
				columns := m.columns[start:min(start+len(weights), end)]
				for i, u := range columns {
					weights[i] = float64(rowScale * m.inverseRoots[u])
				}
				weights[0] -= diagonalShift
				diagonalShift = 0
				x.AddScaledRows(dst.Row(int32(v)), columns, weights[:])
			}
		}
	})
}

// generalize turns eigenvectors of m into solutions of Ã·u = λ·D̃·u.
func (m *adjacency) generalize(vectors simd.Table) {
	for v, factor := range m.inverseRoots {
		row := vectors.Row(int32(v))
		for i := range row {
			row[i] *= factor
		}
	}
}
