package gfattack

import (
	"context"
	"errors"
	"math"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func TestEigenpairsAgreeWithGonum(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	const large = 400 // enough to iterate
	for name, g := range map[string]*graph.Graph{
		"one node":        build(t, graph.Parts{Nodes: 1}),
		"one edge":        build(t, graph.Parts{Nodes: 2, Arcs: []int32{0, 1}}),
		"ten nodes":       generated(t, 10, 14),
		"no edges":        build(t, graph.Parts{Nodes: large}),
		"mostly isolated": generated(t, large, 20),
		"disconnected":    generated(t, large, 350),
		"star":            joining(t, large, func(u, _ int32) bool { return u == 0 }),
		"clique":          joining(t, large, func(_, _ int32) bool { return true }),
		"many cliques":    joining(t, large, func(u, v int32) bool { return u/4 == v/4 }),
		"path":            joining(t, large, func(u, v int32) bool { return u+1 == v }),
	} {
		t.Run(name, func(t *testing.T) {
			s := mustNew(t, g)
			want, _ := densePairs(t, withLoops(g))
			if want = want[:min(g.Nodes(), s.summed+spares)]; !floats.EqualApprox(s.values, want, 1e-9) {
				t.Errorf("the eigenvalues are %v, want %v", s.values, want)
			}
			checkEigenvectors(t, s)
		})
	}
}

func TestEigenvectorsOfPublicGraphs(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	for _, name := range []string{"cora", "citeseer", "polblogs"} {
		t.Run(name, func(t *testing.T) { checkEigenvectors(t, mustNew(t, publicGraph(t, name))) })
	}
	t.Run("cornell, whose repeated eigenvalues stall QR steps", func(t *testing.T) {
		g, _, err := dataset.ReadGraph(sharedtest.Path(t, "data/formats/linqs_cornell"), dataset.Options{})
		if err != nil {
			t.Fatal(err)
		}
		checkEigenvectors(t, mustNew(t, g))
	})
}

// checkEigenvectors checks that Ã·u = λ·D̃·u, and that the vectors are D̃-orthonormal.
func checkEigenvectors(t *testing.T, s *Scorer) {
	t.Helper()
	var earlier [][]float64
	for i, value := range s.values {
		u, weighted := make([]float64, s.graph.Nodes()), make([]float64, s.graph.Nodes())
		var squares float64
		for v := range int32(len(u)) {
			degree := float64(s.graph.Degree(v) + 1)
			u[v] = s.vectors.Row(v)[i]
			weighted[v] = degree * u[v]
			residual := u[v] - value*weighted[v]
			for _, neighbor := range s.graph.Neighbors(v) {
				residual += s.vectors.Row(neighbor)[i]
			}
			squares += residual * residual / degree
		}
		if norm := floats.Dot(u, weighted); !(math.Sqrt(squares) <= 1e-6 && math.Abs(norm-1) <= 1e-9) {
			t.Fatalf("vector %d has residual %g and squared norm %v", i, math.Sqrt(squares), norm)
		}
		for j, other := range earlier {
			if product := floats.Dot(other, weighted); math.Abs(product) > 1e-9 {
				t.Fatalf("vectors %d and %d have the product %g", j, i, product)
			}
		}
		earlier = append(earlier, u)
	}
}

func TestLimit(t *testing.T) {
	if err := Check(build(t, graph.Parts{Nodes: MaxNodes})); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := New(t.Context(), build(t, graph.Parts{Nodes: MaxNodes + 1})); !errors.Is(err, spec.ErrInvalid) {
		t.Errorf("beyond the limit: got error %v, want %v", err, spec.ErrInvalid)
	}
}

func TestNewStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(ctx, generated(t, 10, 14)); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v, want %v", err, context.Canceled)
	}
}

func TestBytesIsNearWhatNewAllocates(t *testing.T) {
	g := generated(t, 3000, 9000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	mustNew(t, g)
	runtime.ReadMemStats(&after)
	if got, want := Bytes(g.Info()), int64(after.TotalAlloc-before.TotalAlloc); got < want/2 || got > 2*want {
		t.Errorf("the estimate is %d bytes, and New allocates %d", got, want)
	}
}
