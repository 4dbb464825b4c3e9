package surrogate

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// primal is the [form] for few features. It stores F, so that no iteration touches the graph,
// and a point is the table of weights itself.
type primal struct {
	train, validation simd.Table // rows of Â²X, scaled and damped
	scales            []float64
	damper            damper
	classes           int
	logits            simd.Table // room for either set of nodes
}

func newPrimal(ctx context.Context, g *graph.Graph, train, validation []int32) (*primal, error) {
	scales := columnScales(g.Features())
	rows, err := propagateFeatures(ctx, g, slices.Concat(train, validation), scales)
	if err != nil {
		return nil, err
	}
	cut := len(train) * rows.Stride
	p := &primal{
		train:      simd.Table{Stride: rows.Stride, Data: rows.Data[:cut]},
		validation: simd.Table{Stride: rows.Stride, Data: rows.Data[cut:]},
		scales:     scales,
		classes:    len(g.Classes()),
		logits:     simd.NewTable(max(len(train), len(validation)), len(g.Classes())),
	}
	p.damper = newDamper(p.train, p.classes)
	p.damper.dampRows(rows)
	return p, nil
}

// propagateFeatures returns the nodes' rows of Â²X, each column multiplied by its scale. It takes
// a strip of columns at a time, so that it never holds all of ÂX.
func propagateFeatures(ctx context.Context, g *graph.Graph, nodes []int32, scales []float64) (simd.Table, error) {
	width := min(len(scales), 16)
	m := &Model{Graph: g, G: simd.NewTable(g.Nodes(), width), P: simd.NewTable(g.Nodes(), width)}
	strip, rows := simd.NewTable(len(nodes), width), simd.NewTable(len(nodes), len(scales))
	for first := 0; first < len(scales); first += width {
		if err := ctx.Err(); err != nil {
			return simd.Table{}, err
		}
		forEachRow(g.Nodes(), func(v int32) { copyColumns(m.G.Row(v), g.Features(), v, first) })
		m.propagate()
		m.logitsTo(strip, nodes)
		end := min(first+width, len(scales))
		forEachRow(len(nodes), func(i int32) {
			floats.MulTo(rows.Row(i)[first:end], strip.Row(i)[:end-first], scales[first:end])
		})
	}
	return rows, nil
}

func (p *primal) size() int { return len(p.scales) * p.logits.Stride }

func (p *primal) dot(a, b []float64) float64 { return dot(a, b) }

// byClass views data as a table with a column for each class.
func (p *primal) byClass(data []float64) simd.Table {
	return simd.Table{Stride: p.logits.Stride, Data: data}
}

func (p *primal) trainLogits(point []float64) simd.Table { return p.product(p.train, point) }

func (p *primal) validationLogits(point []float64) simd.Table { return p.product(p.validation, point) }

func (p *primal) product(rows simd.Table, point []float64) simd.Table {
	weights, features := p.byClass(point), firstIndices(len(p.scales))
	logits := p.byClass(p.logits.Data[:height(rows)*p.logits.Stride])
	forEachRow(height(rows), func(i int32) {
		clear(logits.Row(i))
		weights.AddScaledRows(logits.Row(i), features, rows.Row(i))
	})
	return logits
}

func (p *primal) pullBack(dst []float64, residuals simd.Table) {
	// Each task sums a table as large as the weights, so their number is bounded.
	const mostTasks = 32
	rows := height(p.train)
	grain := max(rowsPerTask, (rows+mostTasks-1)/mostTasks)
	sums := make([]simd.Table, (rows+grain-1)/grain)
	parallel.For(rows, grain, func(lo, hi int) { sums[lo/grain] = p.sumByClass(residuals, lo, hi) })

	clear(dst)
	gradient := p.byClass(dst)
	for _, sum := range sums {
		for class := range int32(p.classes) {
			for feature, x := range sum.Row(class)[:len(p.scales)] {
				gradient.Row(int32(feature))[class] += x
			}
		}
	}
}

// sumByClass returns residualsᵀ · F over the rows from lo up to hi. It takes them in blocks that
// stay in the cache while every class reads them.
func (p *primal) sumByClass(residuals simd.Table, lo, hi int) simd.Table {
	const blockRows = 32
	sum := simd.NewTable(p.classes, len(p.scales))
	block, columns := make([]int32, 0, blockRows), simd.NewTable(p.classes, blockRows)
	for ; lo < hi; lo += blockRows {
		block = block[:min(blockRows, hi-lo)]
		for i := range block {
			block[i] = int32(lo + i)
			for class, r := range residuals.Row(block[i])[:p.classes] {
				columns.Data[class*blockRows+i] = r
			}
		}
		for class := range int32(p.classes) {
			p.train.AddScaledRows(sum.Row(class), block, columns.Row(class))
		}
	}
	return sum
}

func (p *primal) weights(point []float64) simd.Table {
	weights := p.byClass(slices.Clone(point))
	p.damper.dampColumns(weights)
	scaleRows(weights, p.scales)
	return weights
}
