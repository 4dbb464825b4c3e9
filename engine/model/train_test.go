package model_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func sharedGraph(tb testing.TB, name string) *graph.Graph {
	tb.Helper()
	options := dataset.Options{LargestComponent: true, SplitFile: sharedtest.Path(tb, "data/splits/"+name+"_prognn_splits.json")}
	g, _, err := dataset.ReadGraph(sharedtest.Path(tb, "data/graphs/"+name+".npz"), options)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func train(tb testing.TB, g *graph.Graph, kind model.Kind, recipe model.Recipe) *model.Model {
	tb.Helper()
	m, err := model.Architecture{Kind: kind}.New(g)
	if err == nil {
		m, err = m.Train(tb.Context(), graph.NewOverlay(g), g.Split(0), recipe)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func TestAccuracyBesidePyTorch(t *testing.T) {
	if testing.Short() {
		t.Skip("trains 24 models")
	}
	// Of a GCN in PyTorch, on the same splits, as the mean of three seeds.
	for name, want := range map[string]float64{"cora": 0.835, "citeseer": 0.717, "cora_ml": 0.855, "polblogs": 0.958} {
		g := sharedGraph(t, name)
		accuracy := func(kind model.Kind, seeds uint64) (mean float64) {
			recipe := model.Usual
			for recipe.Seed = 0; recipe.Seed < seeds; recipe.Seed++ {
				mean += apply(t, train(t, g, kind, recipe), g).Info().Accuracy.Correct / float64(seeds)
			}
			t.Logf("%s, %s: %.3f", name, kind, mean)
			return mean
		}
		if got := accuracy(model.GCN, 3); math.Abs(got-want) > 0.015 {
			t.Errorf("%s: the GCN's accuracy is %.3f, want %.3f", name, got, want)
		}
		for _, kind := range []model.Kind{model.SGC, model.SAGE, model.GAT} {
			if got := accuracy(kind, 1); got < want-0.05 {
				t.Errorf("%s: the accuracy of %s is %.3f, far below the GCN's %.3f", name, kind, got, want)
			}
		}
	}
}

func generated(tb testing.TB, shape generate.Shape) *graph.Graph {
	tb.Helper()
	g, err := generate.Graph(shape)
	if err != nil {
		tb.Fatal(err)
	}
	return g
}

func TestTrainingDependsOnlyOnItsSeed(t *testing.T) {
	g := generated(t, generate.Shape{Nodes: 20_000, Edges: 60_000, Features: 8, Classes: 3, Homophily: 0.8})
	recipe := model.Usual
	recipe.Epochs = 3
	with := func(cores int, g *graph.Graph) []model.Layer {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return train(t, g, model.SAGE, recipe).Layers
	}
	want := with(1, g)
	if !reflect.DeepEqual(with(3, g), want) {
		t.Error("three cores train other weights than one")
	}
	if recipe.Seed++; reflect.DeepEqual(with(1, g), want) {
		t.Error("another seed trains the same weights")
	}
}

func TestTrainingFailsClearly(t *testing.T) {
	g := generated(t, generate.Shape{Nodes: 200, Edges: 600, Features: 8, Classes: 3, Homophily: 0.8})
	m, err := model.Architecture{}.New(g)
	if err != nil {
		t.Fatal(err)
	}
	for words, recipe := range map[string]model.Recipe{
		"0 epochs":     {Rate: 1},
		"dropout of 1": {Epochs: 1, Rate: 1, Dropout: 1},
		"rate is NaN":  {Epochs: 1, Rate: float32(math.NaN())},
		"overflowed":   {Epochs: 20, Rate: 1e37},
	} {
		if _, err := m.Train(t.Context(), graph.NewOverlay(g), g.Split(0), recipe); !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), words) {
			t.Errorf("error = %v, want one that says %q", err, words)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.Train(ctx, graph.NewOverlay(g), g.Split(0), model.Usual); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, want the context's", err)
	}
}

var large = generate.Shape{Nodes: 169_343, Edges: 1_140_000, Features: 128, Dense: true, Classes: 40, Homophily: generate.DefaultHomophily}

func BenchmarkTrain(b *testing.B) {
	for _, name := range []string{"cora", "cora_ml", "polblogs", "169k"} {
		for _, kind := range []model.Kind{model.GCN, model.SGC, model.SAGE, model.GAT} {
			b.Run(name+"/"+string(kind), func(b *testing.B) {
				var g *graph.Graph
				if name == "169k" {
					g = generated(b, large)
				} else {
					g = sharedGraph(b, name)
				}
				for b.Loop() {
					train(b, g, kind, model.Usual)
				}
			})
		}
	}
}

// BenchmarkTarget times what an attack asks of a model for one flip.
func BenchmarkTarget(b *testing.B) {
	g, recipe := generated(b, large), model.Usual
	recipe.Epochs = 1
	clean, target := graph.NewOverlay(g), int32(0)
	for _, kind := range []model.Kind{model.GCN, model.SGC} {
		applied := apply(b, train(b, g, kind, recipe), g)
		b.Run(string(kind)+"/logits", func(b *testing.B) {
			for e := new(model.Evaluator); b.Loop(); target = (target + 1) % int32(g.Nodes()) {
				e.Logits(applied, clean, target)
			}
		})
		b.Run(string(kind)+"/gradient", func(b *testing.B) {
			for p := new(model.Probe); b.Loop(); {
				p.Backward(p.Forward(model.Point{Model: applied, Overlay: clean, Target: target, Attackers: []int32{target}, Edges: model.AsIs}))
			}
		})
	}
}

func TestTrainingDoesNotNeedScaledFeatures(t *testing.T) {
	g := generated(t, generate.Shape{Nodes: 1000, Edges: 3000, Features: 16, Dense: true, Classes: 4, Homophily: 0.8})
	loner := slices.MinFunc(g.EveryNode(), func(a, b int32) int { return g.Degree(a) - g.Degree(b) })
	accuracy := func(kind model.Kind, scale func(entry int) float32) float64 {
		p := graph.Parts{Nodes: g.Nodes(), Arcs: g.Arcs(), Classes: g.Classes(), Features: graph.Features{Columns: 16}, Split: g.Split(0)}
		for i, x := range g.Features().Values {
			p.Features.Values = append(p.Features.Values, x*scale(i))
		}
		for _, v := range g.EveryNode() {
			p.Labels = append(p.Labels, g.Label(v))
		}
		scaled, _, err := graph.Build(p)
		if err != nil {
			t.Fatal(err)
		}
		return apply(t, train(t, scaled, kind, model.Usual), scaled).Info().Accuracy.Correct
	}
	for _, kind := range []model.Kind{model.GCN, model.SAGE} {
		want := accuracy(kind, func(int) float32 { return 1 })
		for name, scale := range map[string]func(int) float32{
			"tiny":           func(int) float32 { return 1e-5 },
			"mixed":          func(entry int) float32 { return []float32{1e-4, 1e6, 1e-4, 1}[entry%4] },
			"one odd node's": func(entry int) float32 { return map[bool]float32{true: 1e5, false: 1}[entry/16 == int(loner)] },
		} {
			if got := accuracy(kind, scale); got < want-0.05 || want < 0.6 {
				t.Errorf("%s: with %s features the accuracy is %.3f, against %.3f", kind, name, got, want)
			}
		}
	}
}
