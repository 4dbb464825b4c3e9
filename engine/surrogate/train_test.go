package surrogate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
)

func wantLearnt(t *testing.T, g *graph.Graph, split graph.Split) {
	t.Helper()
	if accuracy, _ := score(t, g, split); accuracy < 0.7 {
		t.Errorf("test accuracy is %.3f, want at least 0.7", accuracy)
	}
}

// reassigned returns split with every node of one role given another.
func reassigned(split graph.Split, from, to graph.Role) graph.Split {
	split = slices.Clone(split)
	for _, v := range split.Nodes(from) {
		split[v] = to
	}
	return split
}

func TestTrainLearnsFromEveryLayout(t *testing.T) {
	for layout, g := range randomGraphs(t, 1500) {
		t.Run(layout, func(t *testing.T) { wantLearnt(t, g, g.Split(0)) })
	}
}

func TestTrainNeedsNoValidationNodes(t *testing.T) {
	for layout, g := range randomGraphs(t, 1500) {
		t.Run(layout, func(t *testing.T) {
			wantLearnt(t, g, reassigned(g.Split(0), graph.Validation, graph.Unused))
		})
	}
}

func TestTrainIgnoresTestLabels(t *testing.T) {
	p := randomParts(1, 600, "wide binary")
	g := build(t, p)
	split := g.Split(0)
	p.Labels = slices.Clone(p.Labels)
	for _, v := range split.Nodes(graph.Test) {
		p.Labels[v] = 0
	}
	if !mat.Equal(mustTrain(t, g, split), mustTrain(t, build(t, p), split)) {
		t.Error("the labels of test nodes changed the weights")
	}
}

func TestTrainSkipsNodesWithoutLabels(t *testing.T) {
	g := build(t, randomParts(1, 600, "dense"))
	want := mustTrain(t, g, g.Split(0))
	for _, role := range []graph.Role{graph.Train, graph.Validation} {
		if !mat.Equal(mustTrain(t, g, reassigned(g.Split(0), graph.Unused, role)), want) {
			t.Errorf("nodes of role %d without labels changed the weights", role)
		}
	}
}

func TestTrainDoesNotDependOnUnits(t *testing.T) {
	for _, layout := range []string{"dense", "sparse", "wide sparse"} {
		for _, exponents := range [][]int{{-70}, {120}, {-60, 0, 100, 7}} {
			t.Run(fmt.Sprint(layout, exponents), func(t *testing.T) {
				g, p := build(t, randomParts(1, 600, layout)), randomParts(1, 600, layout)
				for i, x := range p.Features.Values {
					column := i % p.Features.Columns
					if !p.Features.Dense() {
						column = int(p.Features.Indices[i])
					}
					p.Features.Values[i] = float32(math.Ldexp(float64(x), exponents[column%len(exponents)]))
				}
				_, want := score(t, g, g.Split(0))
				if _, got := score(t, build(t, p), g.Split(0)); !floats.EqualApprox(got, want, 1e-9) {
					t.Errorf("margins begin %v, want %v", got[:3], want[:3])
				}
			})
		}
	}
}

func TestTrainSeesPastUselessFeatures(t *testing.T) {
	for name, spoil := range map[string]func(row []float32){
		"zero":      func(row []float32) { clear(row[:3]) },
		"constant":  func(row []float32) { copy(row, []float32{7, -1e20, 1e-9}) },
		"subnormal": func(row []float32) { row[0] *= 1e-42 },
		"offset": func(row []float32) {
			for k := range row {
				row[k] += 100
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := randomParts(1, 1500, "dense")
			for row := range slices.Chunk(p.Features.Values, p.Features.Columns) {
				spoil(row)
			}
			g := build(t, p)
			wantLearnt(t, g, g.Split(0))
		})
	}
}

func TestMarginsStayModestOnSeparableClasses(t *testing.T) {
	p := graph.Parts{Nodes: 1000, Classes: []string{"a", "b"}, Features: graph.Features{Columns: 1}}
	for v := range int32(p.Nodes) {
		p.Labels = append(p.Labels, v%2)
		p.Features.Values = append(p.Features.Values, float32(v%2)-0.5)
	}
	g := build(t, p)
	if _, margins := score(t, g, g.Split(0)); slices.Min(margins) < 2 || slices.Max(margins) > 10 {
		t.Errorf("margins run from %v to %v, want 2 to 10", slices.Min(margins), slices.Max(margins))
	}
}

func TestFeaturesThatAreAllZeroGetZeroWeights(t *testing.T) {
	p := randomParts(1, 100, "dense")
	clear(p.Features.Values)
	g := build(t, p)
	if norm := mustTrain(t, g, g.Split(0)).Norm(1); norm != 0 {
		t.Errorf("the weights have norm %v, want 0", norm)
	}
}

func TestTrainStopsWithItsContext(t *testing.T) {
	for layout, g := range randomGraphs(t, 300) {
		t.Run(layout, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			cancel()
			if _, err := Train(ctx, g, g.Split(0)); !errors.Is(err, context.Canceled) {
				t.Errorf("got error %v, want %v", err, context.Canceled)
			}
		})
	}
}

func TestTrainNamesWhatIsMissing(t *testing.T) {
	const train, test = graph.Train, graph.Test
	two, labels := []string{"a", "b"}, []int32{1, 1, 0, graph.NoLabel}
	for name, c := range map[string]struct {
		classes []string
		labels  []int32
		split   graph.Split
		cause   string
	}{
		"no labels":          {nil, nil, graph.Split{train, train, train, train}, "no labels"},
		"one class":          {two[:1], make([]int32, 4), graph.Split{train, train, test, test}, `one class only, "a"`},
		"no split":           {two, labels, nil, "no training nodes"},
		"unlabelled":         {two, labels, graph.Split{test, test, test, train}, "no training nodes with labels"},
		"one training class": {two, labels, graph.Split{train, train, test, train}, `every training node has class "b"`},
		"short split":        {two, labels, graph.Split{train, train, train}, "covers 3 nodes, but the graph has 4"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Train(t.Context(), build(t, graph.Parts{Nodes: 4, Classes: c.classes, Labels: c.labels}), c.split)
			wantInvalid(t, err, c.cause)
		})
	}
}
