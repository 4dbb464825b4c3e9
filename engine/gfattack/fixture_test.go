package gfattack

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func mustNew(tb testing.TB, g *graph.Graph) *Scorer {
	tb.Helper()
	s, err := New(tb.Context(), g)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func publicGraph(tb testing.TB, name string) *graph.Graph {
	tb.Helper()
	g, _, err := dataset.ReadGraph(sharedtest.Path(tb, "data/graphs/"+name+".npz"), dataset.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func generated(tb testing.TB, nodes, edges int) *graph.Graph {
	tb.Helper()
	g, err := generate.Graph(generate.Shape{Nodes: nodes, Edges: edges, Classes: 4, Features: 50, Homophily: generate.DefaultHomophily})
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func build(tb testing.TB, p graph.Parts) *graph.Graph {
	tb.Helper()
	g, _, err := graph.Build(p)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

// joining returns the graph with an edge between each u < v that joined accepts.
func joining(tb testing.TB, nodes int, joined func(u, v int32) bool) *graph.Graph {
	tb.Helper()
	p := graph.Parts{Nodes: nodes}
	for v := range int32(nodes) {
		for u := range v {
			if joined(u, v) {
				p.Arcs = append(p.Arcs, u, v)
			}
		}
	}
	return build(tb, p)
}

// withLoops returns Ã.
func withLoops(g *graph.Graph) *mat.SymDense {
	a := mat.NewSymDense(g.Nodes(), nil)
	for v := range g.Nodes() {
		a.SetSym(v, v, 1)
		for _, u := range g.Neighbors(int32(v)) {
			a.SetSym(v, int(u), 1)
		}
	}
	return a
}

// densePairs solves Ã·u = λ·D̃·u in full, with gonum.
func densePairs(tb testing.TB, a *mat.SymDense) (values []float64, vectors *mat.Dense) {
	tb.Helper()
	roots, m := make([]float64, a.SymmetricDim()), mat.NewSymDense(a.SymmetricDim(), nil)
	for v := range roots {
		roots[v] = math.Sqrt(floats.Sum(mat.Row(nil, v, a)))
		for u := range v + 1 {
			m.SetSym(u, v, a.At(u, v)/roots[u]/roots[v])
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(m, true) {
		tb.Fatal("gonum found no eigenpairs")
	}
	vectors = new(mat.Dense)
	eigen.VectorsTo(vectors)
	vectors.Apply(func(v, _ int, x float64) float64 { return x / roots[v] }, vectors)
	return eigen.Values(nil), vectors
}
