package surrogate

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// rowsPerTask keeps a parallel task near a millisecond.
const rowsPerTask = 2048

func forEachRow(rows int, body func(i int32)) {
	parallel.For(rows, rowsPerTask, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			body(int32(i))
		}
	})
}

// sumTasks adds up body over the ranges of [parallel.For], in an order that the number of cores
// does not change.
func sumTasks(n, grain int, body func(lo, hi int) float64) float64 {
	terms := make([]float64, (n+grain-1)/grain)
	parallel.For(n, grain, func(lo, hi int) { terms[lo/grain] = body(lo, hi) })
	sum := 0.0
	for _, term := range terms {
		sum += term
	}
	return sum
}

func height(t simd.Table) int { return len(t.Data) / t.Stride }

// firstIndices returns 0, 1, ..., n−1.
func firstIndices(n int) []int32 {
	indices := make([]int32, n)
	for i := range indices {
		indices[i] = int32(i)
	}
	return indices
}

func scale(row []float64, factor float64) {
	for k := range row {
		row[k] *= factor
	}
}

// scaleRows multiplies row i of t by factors[i].
func scaleRows(t simd.Table, factors []float64) {
	forEachRow(len(factors), func(i int32) { scale(t.Row(i), factors[i]) })
}

func inverseRootDegree(g *graph.Graph, v int32) float64 {
	return 1 / math.Sqrt(float64(g.Degree(v)+1))
}

// divideByRootDegree sets t to D^(-1/2) t.
func divideByRootDegree(g *graph.Graph, t simd.Table) {
	forEachRow(g.Nodes(), func(v int32) { scale(t.Row(v), inverseRootDegree(g, v)) })
}

// sumNeighborhoods sets dst to (A + I) src.
func sumNeighborhoods(g *graph.Graph, dst, src simd.Table) {
	forEachRow(g.Nodes(), func(v int32) { sumNeighborhood(g, dst, src, v) })
}

func sumNeighborhood(g *graph.Graph, dst, src simd.Table, v int32) {
	copy(dst.Row(v), src.Row(v))
	src.AddRows(dst.Row(v), g.Neighbors(v))
}

// multiply sets dst to x · src.
func multiply(dst simd.Table, x *graph.Features, src simd.Table) {
	// The rows of a transposed matrix can be few and long, so tasks are cut by entries.
	const entriesPerTask = 1 << 15
	rows, shared := height(dst), newRowProduct(x, src)
	grain := 1 + entriesPerTask/(1+entries(x)/rows)
	parallel.For(rows, grain, func(lo, hi int) {
		product := shared // with scratch of its own
		for v := int32(lo); v < int32(hi); v++ {
			product.rowTo(dst.Row(v), v)
		}
	})
}

// A rowProduct computes x · src a row at a time.
type rowProduct struct {
	x           *graph.Features
	src         simd.Table
	everyColumn []int32   // if x is dense
	scales      []float64 // scratch
}

func newRowProduct(x *graph.Features, src simd.Table) rowProduct {
	p := rowProduct{x: x, src: src}
	if x.Dense() {
		p.everyColumn = firstIndices(x.Columns)
	}
	return p
}

func (p *rowProduct) rowTo(dst []float64, v int32) {
	clear(dst)
	indices, values := p.x.Row(v)
	if values == nil {
		p.src.AddRows(dst, indices)
		return
	}
	if indices == nil {
		indices = p.everyColumn
	}
	scales := p.scales[:0]
	for _, value := range values {
		scales = append(scales, float64(value))
	}
	p.src.AddScaledRows(dst, indices, scales)
	p.scales = scales
}
