package generate_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

func mustGenerate(t rapid.TB, s generate.Shape) *graph.Graph {
	t.Helper()
	g, err := generate.Graph(s)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestShapeIsMetExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := rapid.IntRange(1, 60).Draw(t, "nodes")
		pairs := nodes * (nodes - 1) / 2
		s := generate.Shape{
			Nodes:     nodes,
			Edges:     rapid.IntRange(0, pairs).Draw(t, "edges"),
			Classes:   rapid.IntRange(1, nodes).Draw(t, "classes"),
			Features:  rapid.IntRange(0, 100).Draw(t, "features"),
			Homophily: float64(rapid.IntRange(0, 20).Draw(t, "twentieths")) / 20,
			Seed:      rapid.Uint64().Draw(t, "seed"),
		}
		if rapid.Bool().Draw(t, "nearly complete") {
			s.Edges = pairs - s.Edges
		}
		s.Dense = s.Features > 0 && rapid.Bool().Draw(t, "dense")
		g := mustGenerate(t, s)

		if want := (spec.GraphInfo{Nodes: s.Nodes, Edges: s.Edges, Features: s.Features, Classes: s.Classes}); g.Info() != want {
			t.Fatalf("got %+v, want %+v", g.Info(), want)
		}
		if f := g.Features(); s.Features > 0 && (f.Dense() != s.Dense || f.Binary() == s.Dense) {
			t.Errorf("features: dense %v, binary %v", f.Dense(), f.Binary())
		}
		sizes, pairsInside, inside := make([]int, s.Classes), 0, 0
		for u := range int32(nodes) {
			pairsInside += sizes[g.Label(u)]
			sizes[g.Label(u)]++
			for _, v := range g.Neighbors(u) {
				if u < v && g.Label(u) == g.Label(v) {
					inside++
				}
			}
		}
		if slices.Max(sizes) > slices.Min(sizes)+1 {
			t.Errorf("class sizes = %v", sizes)
		}
		asked := int(math.Round(s.Homophily * float64(s.Edges)))
		if want := min(max(asked, s.Edges-(pairs-pairsInside)), pairsInside); inside != want {
			t.Errorf("%d edges inside classes, want %d", inside, want)
		}
	})
}

func TestOnlyTheShapeDecidesTheGraph(t *testing.T) {
	encode := func(s generate.Shape, cores int) []byte {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		data, err := io.ReadAll(mustGenerate(t, s).Encode())
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for _, dense := range []bool{false, true} {
		s := generate.Shape{Nodes: 70_000, Edges: 100_000, Classes: 3, Features: 8, Dense: dense, Homophily: 0.5}
		first := encode(s, 1)
		if !bytes.Equal(first, encode(s, 5)) {
			t.Errorf("%+v depends on the cores", s)
		}
		if s.Seed++; bytes.Equal(first, encode(s, 5)) {
			t.Errorf("%+v does not depend on the seed", s)
		}
	}
}

func TestDegreesFollowAPowerLawWithScatteredHubs(t *testing.T) {
	g := mustGenerate(t, generate.Shape{Nodes: 169_343, Edges: 1_140_000, Classes: 40, Homophily: generate.DefaultHomophily})
	nodes := make([]int32, g.Nodes())
	for v := range nodes {
		nodes[v] = int32(v)
	}
	slices.SortFunc(nodes, func(u, v int32) int { return g.Degree(v) - g.Degree(u) })

	if most, least := g.Degree(nodes[0]), g.Degree(nodes[len(nodes)-1]); most < 5500 || most > 6700 || least > 1 {
		t.Errorf("degrees run from %d to %d, want from 1 to about 6000", least, most)
	}
	// Hill's estimate of the exponent, over the tail.
	const tail = 2000
	var logs float64
	for _, v := range nodes[:tail] {
		logs += math.Log(float64(g.Degree(v)) / float64(g.Degree(nodes[tail])))
	}
	if exponent := 1 + tail/logs; exponent < 2 || exponent > 3.2 {
		t.Errorf("exponent = %.2f, want about 2 to 3", exponent)
	}
	classes, tenths := map[int32]bool{}, map[int]bool{}
	for _, hub := range nodes[:100] {
		classes[g.Label(hub)], tenths[10*int(hub)/g.Nodes()] = true, true
	}
	if len(classes) < 35 || len(tenths) < 10 {
		t.Errorf("the 100 largest hubs lie in %d classes and %d tenths of the nodes", len(classes), len(tenths))
	}
}

func TestClassesAreLearnableButNotPerfectly(t *testing.T) {
	for _, s := range []generate.Shape{
		{Nodes: 3000, Edges: 6000, Classes: 7, Features: 500},
		{Nodes: 5000, Edges: 25_000, Classes: 5, Features: 100},
		{Nodes: 10_000, Edges: 100_000, Classes: 16, Features: 32, Dense: true},
	} {
		s.Homophily = generate.DefaultHomophily
		g := mustGenerate(t, s)
		split := g.Split(0)
		weights, err := surrogate.Train(t.Context(), g, split)
		if err != nil {
			t.Fatal(err)
		}
		model, err := surrogate.Apply(g, weights)
		if err != nil {
			t.Fatal(err)
		}
		test := split.Nodes(graph.Test)
		if got := surrogate.Accuracy(g, test, model.Margins(test)).Correct; got < 0.68 || got > 0.92 {
			t.Errorf("%+v: accuracy = %.2f, want about 0.8", s, got)
		}
	}
}

func TestInvalidShapes(t *testing.T) {
	for words, s := range map[string]generate.Shape{
		"0 nodes":                     {Classes: 1},
		"1099511627776 nodes":         {Nodes: 1 << 40, Classes: 1},
		"-1 edges":                    {Nodes: 4, Edges: -1, Classes: 1},
		"7 edges is outside 0 to 6":   {Nodes: 4, Edges: 7, Classes: 1},
		"0 classes":                   {Nodes: 4},
		"5 classes is outside 1 to 4": {Nodes: 4, Classes: 5},
		"5000 classes":                {Nodes: 9000, Classes: 5000},
		"-1 features":                 {Nodes: 4, Classes: 1, Features: -1},
		"dense features need":         {Nodes: 4, Classes: 1, Dense: true},
		"homophily of 1.5":            {Nodes: 4, Classes: 1, Homophily: 1.5},
		"homophily of NaN":            {Nodes: 4, Classes: 1, Homophily: math.NaN()},
		"GiB of memory":               {Nodes: 1e7, Edges: 1e12, Classes: 1},
		"the limit is 16 GiB":         {Nodes: 1e6, Classes: 1, Features: 1e6, Dense: true},
	} {
		if _, err := generate.Graph(s); !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), words) {
			t.Errorf("%+v: error = %v, want an ErrInvalid that says %q", s, err, words)
		}
	}
}

func ExampleGraph() {
	g, err := generate.Graph(generate.Shape{Nodes: 1000, Edges: 4000, Classes: 5, Features: 200, Homophily: generate.DefaultHomophily})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%+v\n", g.Info())
	// Output: {Nodes:1000 Edges:4000 Features:200 Classes:5}
}

func BenchmarkMillionNodes(b *testing.B) {
	s := generate.Shape{Nodes: 1e6, Edges: 1e7, Classes: 16, Features: 32, Dense: true, Homophily: generate.DefaultHomophily}
	b.ReportAllocs()
	var g *graph.Graph
	for b.Loop() {
		g = mustGenerate(b, s)
	}
	hub := 0
	for v := range int32(g.Nodes()) {
		hub = max(hub, g.Degree(v))
	}
	b.ReportMetric(float64(hub), "hub-degree")
}
