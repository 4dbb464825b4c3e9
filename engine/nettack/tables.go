package nettack

import (
	"cmp"
	"math"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// Tables hold all that is derived from one graph and one surrogate. They are safe for concurrent
// use, and any number of problems may share them.
type Tables struct {
	*surrogate.Model
	classes int
	tuning

	// An edge to a node v that is far from the target adds multiples of
	//
	//	B_v = G_v·√(d_v/(d_v+1))  and  A_v = (P_v − G_v + B_v)/(d_v+1)
	//
	// to S. The rows of a and b follow order, which runs through the bands.
	a, b         columns
	order        []int32
	bands        []band
	bandOfDegree []uint8
	// maxError bounds the rounding errors of any band, in a and b together.
	maxError float64
	// moved holds the nodes whose degree or rows have changed since the bands were made. Only the
	// private tables of a [Cumulative] have any.
	moved graph.Set

	spreads    []spreads // for each node
	degrees    degreeSample
	shortlists shortlists
	features   func() *featureTables

	evaluations evaluationCache
	scratch     sync.Pool // of *Search, whose sets are as large as the graph
}

// spreads are the largest minus the smallest entry of a node's rows: the most that one unit of
// the row can move a margin.
type spreads struct{ g, p float32 }

// maxSpread keeps sums of table entries within float32.
const maxSpread = 1e30

// TableBytes estimates the memory of the tables for a graph, without the graph itself.
func TableBytes(info spec.GraphInfo) int64 {
	const perClass, perRow = 2*8 + 2*4, 32
	rows := int64(info.Nodes) + int64(cmp.Or(info.Features, info.Nodes)) // of the tables, and of the weights
	return rows * int64(perClass*(info.Classes+simd.Lanes-1)+perRow)
}

// NewTables applies weights, of features × classes, to g. Its errors match [spec.ErrInvalid].
func NewTables(g *graph.Graph, weights *mat.Dense) (*Tables, error) {
	model, err := surrogate.Apply(g, weights)
	if err != nil {
		return nil, err
	}
	t := &Tables{Model: model, classes: len(g.Classes()), tuning: tuned, degrees: sampleDegrees(g)}
	t.index()
	for v, s := range t.spreads {
		if !(max(s.g, s.p) <= maxSpread) {
			return nil, spec.Invalidf("the logits near node %s exceed %g; scale the features or the weights down", g.ID(int32(v)), maxSpread)
		}
	}
	t.features = sync.OnceValue(t.newFeatureTables)
	return t, nil
}

// index makes the bands, with their columns and shortlists, from the graph as it stands.
func (t *Tables) index() {
	t.order, t.bands, t.bandOfDegree = sortIntoBands(t.Graph)
	t.fillColumns()
	t.shortlists.init(t, shortlistBytes)
	t.moved.Clear()
}

func (t *Tables) hasMoved(v int32) bool { return len(t.moved.Members()) > 0 && t.moved.Has(v) }

func (t *Tables) fillColumns() {
	nodes := t.Graph.Nodes()
	t.a.resize(nodes, t.classes)
	t.b.resize(nodes, t.classes)
	t.spreads, t.maxError = make([]spreads, nodes), 0
	parallel.For(nodes, 4096, func(lo, hi int) {
		a, b := make([]float64, t.classes), make([]float64, t.classes)
		for i := lo; i < hi; i++ {
			v := t.order[i]
			g, p := t.G.Row(v)[:t.classes], t.P.Row(v)[:t.classes]
			d := float64(t.Graph.Degree(v) + 1)
			shrink, weight := math.Sqrt(d/(d+1)), 1/(d+1)
			for c := range g {
				b[c] = shrink * g[c]
				a[c] = weight * (p[c] - g[c] + b[c])
			}
			t.a.setRow(i, a)
			t.b.setRow(i, b)
			t.measureSpreads(v)
		}
	})
	parallel.For(len(t.bands), 1, func(i, _ int) {
		band := &t.bands[i]
		band.aError, band.bError = t.a.roundingError(band.from, band.to), t.b.roundingError(band.from, band.to)
	})
	for _, band := range t.bands {
		t.maxError = max(t.maxError, band.aError+band.bError)
	}
}

func (t *Tables) measureSpreads(v int32) {
	t.spreads[v] = spreads{g: float32(spread(t.G.Row(v)[:t.classes])), p: float32(spread(t.P.Row(v)[:t.classes]))}
}

func spread(row []float64) float64 {
	low, high := row[0], row[0]
	for _, x := range row[1:] {
		low, high = min(low, x), max(high, x)
	}
	return high - low
}
