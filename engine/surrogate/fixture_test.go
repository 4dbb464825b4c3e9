package surrogate

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
)

var layouts = []string{"none", "dense", "sparse", "binary", "wide sparse", "wide binary"}

// randomParts returns a graph of three classes that its edges and features both hint at. Node 0
// is a hub, every tenth node is isolated, and some nodes have no label or no features.
func randomParts(seed uint64, nodes int, layout string) graph.Parts {
	const classes = 3
	random := rand.New(rand.NewPCG(seed, 0))
	isolated := func(v int) bool { return v%10 == 9 }
	var arcs [][2]int32
	p := graph.Parts{Nodes: nodes, Classes: []string{"a", "b", "c"}, Labels: make([]int32, nodes)}
	for u := range nodes {
		p.Labels[u] = int32(u % classes)
		if u%23 == 22 {
			p.Labels[u] = graph.NoLabel
		}
		kin := func() int { return random.IntN(nodes/classes)*classes + u%classes }
		for _, v := range []int{0, kin(), kin(), kin(), random.IntN(nodes)} {
			if !isolated(u) && !isolated(v) {
				arcs = append(arcs, [2]int32{int32(u), int32(v)})
			}
		}
	}
	for _, arc := range arcs {
		p.Arcs = append(p.Arcs, arc[:]...)
	}

	x := &p.Features
	switch layout {
	case "none":
	case "dense":
		x.Columns = 19
		for i := range nodes * x.Columns {
			value := random.NormFloat64()
			if i/x.Columns%classes == i%x.Columns%classes {
				value++
			}
			x.Values = append(x.Values, float32(value))
		}
	default:
		x.Columns, x.Starts = 19, []int64{0}
		if layout == "wide sparse" || layout == "wide binary" {
			x.Columns = 300
		}
		for v := range nodes {
			for column := range x.Columns {
				expected := 2
				if v%classes == column%classes {
					expected = 12
				}
				if v%17 != 16 && random.IntN(x.Columns) < expected {
					x.Indices = append(x.Indices, int32(column))
					x.Values = append(x.Values, 0.5+random.Float32())
				}
			}
			x.Starts = append(x.Starts, int64(len(x.Indices)))
		}
		if layout == "binary" || layout == "wide binary" {
			x.Values = nil
		}
	}
	return p
}

func build(tb testing.TB, p graph.Parts) *graph.Graph {
	tb.Helper()
	g, _, err := graph.Build(p)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

// randomGraphs returns a graph for each layout of features.
func randomGraphs(tb testing.TB, nodes int) map[string]*graph.Graph {
	tb.Helper()
	graphs := map[string]*graph.Graph{}
	for seed, layout := range layouts {
		graphs[layout] = build(tb, randomParts(uint64(seed), nodes, layout))
	}
	return graphs
}

func randomWeights(g *graph.Graph) *mat.Dense {
	random := rand.New(rand.NewPCG(7, 0))
	weights := mat.NewDense(g.Inputs(), len(g.Classes()), nil)
	weights.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, weights)
	return weights
}

// naiveLogits returns Â²XW from dense matrices.
func naiveLogits(g *graph.Graph, weights mat.Matrix) *mat.Dense {
	a, x := mat.NewDense(g.Nodes(), g.Nodes(), nil), mat.NewDense(g.Nodes(), g.Inputs(), nil)
	for u := range int32(g.Nodes()) {
		for _, v := range append([]int32{u}, g.Neighbors(u)...) {
			a.Set(int(u), int(v), 1/math.Sqrt(float64((g.Degree(u)+1)*(g.Degree(v)+1))))
		}
		indices, values := g.Features().Row(u)
		row := x.RawRowView(int(u))
		switch {
		case g.Features().Columns == 0:
			row[u] = 1
		case g.Features().Dense():
			for column, value := range values {
				row[column] = float64(value)
			}
		default:
			for i, column := range indices {
				row[column] = 1
				if values != nil {
					row[column] = float64(values[i])
				}
			}
		}
	}
	var logits mat.Dense
	logits.Product(a, a, x, weights)
	return &logits
}

func mustTrain(tb testing.TB, g *graph.Graph, split graph.Split) *mat.Dense {
	tb.Helper()
	weights, err := Train(tb.Context(), g, split)
	if err != nil {
		tb.Fatal(err)
	}
	return weights
}

func mustApply(tb testing.TB, g *graph.Graph, weights *mat.Dense) *Model {
	tb.Helper()
	m, err := Apply(g, weights)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// score trains on split, and returns the accuracy and margins of its test nodes.
func score(tb testing.TB, g *graph.Graph, split graph.Split) (accuracy float64, margins []float64) {
	tb.Helper()
	nodes := Labelled(g, split.Nodes(graph.Test))
	margins = mustApply(tb, g, mustTrain(tb, g, split)).Margins(nodes)
	return Accuracy(g, nodes, margins).Correct, margins
}
