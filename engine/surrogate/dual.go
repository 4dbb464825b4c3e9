package surrogate

import (
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// dual is the [form] for many sparse features, or none. It never stores F, which is far denser
// than the graph, and multiplies by its factors instead.
//
// Every gradient is a mix of the rows of F, so the weights stay W = FᵀC for some coefficients C
// with a row for each training node. A point is C followed by the logits FW. Its size does not
// depend on the number of features, and trying a step does not touch the graph.
type dual struct {
	model             Model
	train, validation []int32
	scales            []float64
	nearbyTrain       *graph.Features // for each node v, the positions in train of the nodes in N[v]
	byFeature         *graph.Features // Xᵀ, or nil if X = I
	scratch           simd.Table      // room for either set of nodes
}

func newDual(g *graph.Graph, train, validation []int32) *dual {
	classes := len(g.Classes())
	d := &dual{
		model:       Model{Graph: g, G: simd.NewTable(g.Nodes(), classes), P: simd.NewTable(g.Nodes(), classes)},
		train:       train,
		validation:  validation,
		nearbyTrain: transpose(neighborhoods(g, train)),
		scratch:     simd.NewTable(max(len(train), len(validation)), classes),
	}
	if x := g.Features(); x.Columns > 0 {
		d.model.W, d.scales, d.byFeature = simd.NewTable(x.Columns, classes), columnScales(x), transpose(x)
	} else {
		d.model.W = d.model.G // XW is W, so one table serves as both
	}
	return d
}

// neighborhoods returns the nodes' rows of A + I. Their columns are in no order.
func neighborhoods(g *graph.Graph, nodes []int32) *graph.Features {
	rows := &graph.Features{Columns: g.Nodes(), Starts: make([]int64, 1, len(nodes)+1)}
	for _, v := range nodes {
		rows.Indices = append(append(rows.Indices, v), g.Neighbors(v)...)
		rows.Starts = append(rows.Starts, int64(len(rows.Indices)))
	}
	return rows
}

func (d *dual) size() int { return 2 * len(d.train) * d.scratch.Stride }

func (d *dual) coefficients(point []float64) simd.Table {
	return simd.Table{Stride: d.scratch.Stride, Data: point[:len(point)/2]}
}

func (d *dual) trainLogits(point []float64) simd.Table {
	return simd.Table{Stride: d.scratch.Stride, Data: point[len(point)/2:]}
}

// dot uses ⟨FᵀC, W⟩ = ⟨C, FW⟩.
func (d *dual) dot(a, b []float64) float64 {
	return dot(d.coefficients(a).Data, d.trainLogits(b).Data)
}

func (d *dual) validationLogits(point []float64) simd.Table {
	d.setWeights(d.coefficients(point))
	d.model.forward()
	d.model.logitsTo(d.scratch, d.validation)
	return d.scratch
}

func (d *dual) pullBack(dst []float64, residuals simd.Table) {
	copy(d.coefficients(dst).Data, residuals.Data)
	d.setWeights(residuals)
	d.model.forward()
	d.model.logitsTo(d.trainLogits(dst), d.train)
}

func (d *dual) weights(point []float64) simd.Table {
	d.setWeights(d.coefficients(point))
	return d.model.W
}

// setWeights sets the model's W to Fᵀ · coefficients by running the forward pass backwards.
func (d *dual) setWeights(coefficients simd.Table) {
	g, m := d.model.Graph, &d.model
	copy(d.scratch.Data, coefficients.Data)
	forEachRow(len(d.train), func(i int32) { scale(d.scratch.Row(i), inverseRootDegree(g, d.train[i])) })
	multiply(m.P, d.nearbyTrain, d.scratch)
	forEachRow(g.Nodes(), func(v int32) { scale(m.P.Row(v), 1/float64(g.Degree(v)+1)) })
	sumNeighborhoods(g, m.G, m.P)
	divideByRootDegree(g, m.G)
	if d.byFeature != nil {
		multiply(m.W, d.byFeature, m.G)
		scaleRows(m.W, d.scales) // as F is scaled
		scaleRows(m.W, d.scales) // and back to the features' own units
	}
}
