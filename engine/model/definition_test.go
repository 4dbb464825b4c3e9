package model_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/nn"
)

// This file transcribes the layers with dense float64 matrices, whose edges may have any weight.

func dense(m nn.Matrix) *mat.Dense {
	out := mat.NewDense(m.Rows, m.Columns, nil)
	out.Apply(func(i, j int, _ float64) float64 { return float64(m.Row(i)[j]) }, out)
	return out
}

func product(factors ...mat.Matrix) *mat.Dense {
	var out mat.Dense
	out.Product(factors...)
	return &out
}

func mapped(m mat.Matrix, f func(i, j int, x float64) float64) *mat.Dense {
	var out mat.Dense
	out.Apply(f, m)
	return &out
}

func rowsSumToOne(m *mat.Dense) *mat.Dense {
	return mapped(m, func(i, _ int, x float64) float64 {
		if sum := floats.Sum(m.RawRowView(i)); sum != 0 {
			return x / sum
		}
		return x
	})
}

func withLoops(a *mat.Dense) *mat.Dense {
	return mapped(a, func(i, j int, x float64) float64 {
		if i == j {
			return 1
		}
		return x
	})
}

func defineAttention(l model.Layer, a, h *mat.Dense) *mat.Dense {
	n, _ := h.Dims()
	out, width := mat.NewDense(n, l.Outputs(), nil), l.Attention[0].Rows
	for i, attention := range l.Attention {
		head := h.Slice(0, n, i*width, (i+1)*width)
		scores := product(head, dense(attention))
		weights := rowsSumToOne(mapped(withLoops(a), func(v, w int, edge float64) float64 {
			score := scores.At(w, 0) + scores.At(v, 1)
			return edge * math.Exp(max(score, 0.2*score))
		}))
		if l.AverageHeads {
			weights.Scale(1/float64(len(l.Attention)), weights)
			out.Add(out, product(weights, head))
		} else {
			out.Slice(0, n, i*width, (i+1)*width).(*mat.Dense).Mul(weights, head)
		}
	}
	return out
}

func define(m *model.Model, a, x *mat.Dense) *mat.Dense {
	loops := withLoops(a)
	normalized := mapped(loops, func(i, j int, w float64) float64 {
		return w / math.Sqrt(floats.Sum(loops.RawRowView(i))*floats.Sum(loops.RawRowView(j)))
	})
	if m.NormalizeFeatures {
		x = rowsSumToOne(x)
	}
	for i, l := range m.Layers {
		h := product(x, dense(l.Weight))
		switch l.Kind {
		case model.GCN, model.SGC:
			for range max(l.Hops, 1) {
				h = product(normalized, h)
			}
		case model.SAGE:
			h = product(rowsSumToOne(a), h)
			h.Add(h, product(x, dense(l.Root)))
		case model.GAT:
			h = defineAttention(l, a, h)
		case model.Linear:
		}
		x = mapped(h, func(_, k int, z float64) float64 {
			if z += float64(l.Bias.Row(0)[k]); i == len(m.Layers)-1 {
				return z
			}
			return map[model.Activation]float64{
				model.ReLU: max(z, 0), model.LeakyReLU: max(z, z/100), model.ELU: max(z, math.Expm1(min(z, 0))), model.Tanh: math.Tanh(z), model.Identity: z,
			}[m.Activation]
		})
	}
	return x
}

// matrices returns an overlay's adjacency and features.
func matrices(o *graph.Overlay) (a, x *mat.Dense) {
	n, features := o.Base().Nodes(), o.Base().Features()
	a, x = mat.NewDense(n, n, nil), mat.NewDense(n, max(features.Columns, 1), nil)
	for v := range n {
		for _, w := range o.Neighbors(int32(v)) {
			a.Set(v, int(w), 1)
		}
		indices, values := o.Features(int32(v))
		for _, i := range indices {
			x.Set(v, int(i), 1)
		}
		for i, value := range values {
			x.Set(v, i, float64(value))
		}
	}
	if features.Columns == 0 {
		x = withLoops(mat.NewDense(n, n, nil))
	}
	return a, x
}

const nodes, classes = 24, 3

type featureKind int

const (
	binary featureKind = iota
	continuous
	none
)

// randomGraph has an isolated node, and with binary features one that has none.
func randomGraph(t *testing.T, random *rand.Rand, kind featureKind) *graph.Graph {
	t.Helper()
	p := graph.Parts{Nodes: nodes, Classes: []string{"a", "b", "c"}}
	for v := range nodes {
		p.Arcs, p.Labels = append(p.Arcs, random.Int32N(nodes-1), random.Int32N(nodes-1)), append(p.Labels, int32(v%classes))
	}
	if kind != none {
		p.Features.Columns = 10
	}
	for i := range nodes * p.Features.Columns {
		x := random.Float32()
		if kind == binary {
			x = float32(min(i/p.Features.Columns, random.IntN(2)))
		}
		p.Features.Values = append(p.Features.Values, x)
	}
	g, _, err := graph.Build(p)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// randomModel chains up to three layers of the given kinds.
func randomModel(random *rand.Rand, g *graph.Graph, kinds ...model.Kind) *model.Model {
	matrix := func(rows, columns int) nn.Matrix {
		values := make([]float32, rows*columns)
		for i := range values {
			values[i] = float32(random.NormFloat64() / math.Sqrt(float64(rows)))
		}
		return nn.MatrixOf(rows, columns, values)
	}
	m := &model.Model{Activation: model.Activations[random.IntN(len(model.Activations))], NormalizeFeatures: random.IntN(2) == 0}
	_, x := matrices(graph.NewOverlay(g))
	_, inputs := x.Dims()
	for left := random.IntN(3); left >= 0; left-- {
		outputs := []int{classes, 6, 12}[left]
		l := model.Layer{Kind: kinds[random.IntN(len(kinds))], Weight: matrix(inputs, outputs), Bias: matrix(1, outputs)}
		switch l.Kind {
		case model.SGC:
			l.Hops = 1 + random.IntN(3)
		case model.SAGE:
			l.Root = matrix(inputs, outputs)
		case model.GAT:
			if l.AverageHeads = random.IntN(2) == 0; l.AverageHeads {
				l.Weight = matrix(inputs, 3*outputs)
			}
			for range 3 {
				l.Attention = append(l.Attention, matrix(l.Weight.Columns/3, 2))
			}
		default:
		}
		m.Layers, inputs = append(m.Layers, l), outputs
	}
	return m
}

func apply(tb testing.TB, m *model.Model, g *graph.Graph) *model.Applied {
	tb.Helper()
	if err := m.Validate(); err != nil {
		tb.Fatal(err)
	}
	a, err := m.Apply(g)
	if err != nil {
		tb.Fatal(err)
	}
	return a
}

func TestLogitsFollowTheDefinition(t *testing.T) {
	var e model.Evaluator
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		g := randomGraph(t, random, featureKind(seed%3))
		m := randomModel(random, g, model.GCN, model.SGC, model.SAGE, model.GAT, model.Linear)
		applied, o := apply(t, m, g), graph.NewOverlay(g)
		for v := range int32(nodes) {
			if alone, whole := e.Logits(applied, o, v), applied.LogitsOf(nil, v); !slices.Equal(alone, whole) {
				t.Fatalf("seed %d, %v: node %d has %v alone, and %v with the whole graph", seed, m, v, alone, whole)
			}
		}
		for range 5 {
			v := random.Int32N(nodes - 1)
			if o.Flip(v, v+1+random.Int32N(nodes-1-v)); g.Features().Binary() {
				o.FlipFeature(v, random.Int32N(10))
			}
		}
		a, x := matrices(o)
		want := define(m, a, x)
		for v := range nodes {
			if got := e.Logits(applied, o, int32(v)); !floats.EqualApprox(got, want.RawRowView(v), 1e-5) {
				t.Fatalf("seed %d, %v: node %d has %v, want %v", seed, m, v, got, want.RawRowView(v))
			}
		}
	}
}

func TestSlopesFollowTheDefinition(t *testing.T) {
	var probe model.Probe
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		g := randomGraph(t, random, binary)
		m := randomModel(random, g, model.GCN, model.SGC, model.SAGE)
		target := 1 + random.Int32N(nodes-2)
		if g.Degree(target) == 0 { // a mean over no neighbours has no derivative
			continue
		}
		at := model.Point{Model: apply(t, m, g), Overlay: graph.NewOverlay(g), Target: target, Attackers: []int32{target, g.Neighbors(target)[0]}}
		blends := []model.Blend{model.AsIs, {Keep: 0.4}, {Keep: 0.7, Fill: 0.3}}
		if at.Edges, at.Features = blends[seed%3], blends[seed/3%3]; at.Edges == model.AsIs {
			at.Overlay.Flip(at.Attackers[0], nodes-1)
			at.Overlay.Flip(at.Attackers[1], nodes-1)
			at.Overlay.Flip(at.Attackers[0], at.Attackers[1])
			at.Overlay.FlipFeature(target, 3)
		}
		weights := []float64{1, -0.5, 0.25}
		probe.Forward(at)
		probe.Backward(weights)

		a, x := matrices(at.Overlay)
		a = mapped(a, func(i, j int, w float64) float64 {
			return w*float64(at.Edges.Keep) + float64(at.Edges.Fill)*min(1, math.Abs(float64(i-j)))
		})
		x = mapped(x, func(_, _ int, w float64) float64 { return w*float64(at.Features.Keep) + float64(at.Features.Fill) })
		objective := func() float64 { return floats.Dot(weights, define(m, a, x).RawRowView(int(target))) }
		here := objective()
		check := func(what string, got float64, of *mat.Dense, entries ...[2]int) {
			const step = 1e-7
			defer of.CloneFrom(mat.DenseCopyOf(of))
			for _, e := range entries {
				of.Set(e[0], e[1], of.At(e[0], e[1])+step)
			}
			if want := (objective() - here) / step; math.Abs(got-want) > 1e-4 {
				t.Fatalf("seed %d, %v: the slope of %s %v is %v, want %v", seed, m, what, entries[0], got, want)
			}
		}
		for i, attacker := range at.Attackers {
			u := int(attacker)
			for v := range nodes {
				if v != u && floats.Sum(a.RawRowView(v)) > 0 {
					check("edge", probe.EdgeSlope(i, int32(v)), a, [2]int{u, v}, [2]int{v, u})
				}
			}
			for feature := 0; feature < 10 && floats.Sum(x.RawRowView(u)) > 0; feature += 3 {
				check("feature", probe.FeatureSlope(i, int32(feature)), x, [2]int{u, feature})
			}
		}
	}
}
