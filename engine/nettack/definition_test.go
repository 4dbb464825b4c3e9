package nettack

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A definition is the attack as the paper states it: dense matrices, every candidate, and all
// recomputed for each. It shares no logic with the search.
type definition struct {
	spec           spec.Spec
	g              *graph.Graph
	target, label  int
	goal, budget   int
	adjacent       [][]bool
	degree         []int
	x, clean, w, h *mat.Dense
	cleanDegrees   []int
	made           map[trial]bool
	linked         [][]bool
}

// A trial is a candidate flip.
type trial struct {
	feature         bool
	attacker, other int
}

func define(g *graph.Graph, w *mat.Dense, s spec.Spec, target int) *definition {
	n := g.Nodes()
	inputs, _ := w.Dims()
	d := &definition{
		spec: s, g: g, target: target, w: w, x: mat.NewDense(n, inputs, nil),
		goal: slices.Index(g.Classes(), s.TargetClass), made: map[trial]bool{}, budget: s.Budget.For(g.Degree(int32(target))),
	}
	for v := range int32(n) {
		d.adjacent = append(d.adjacent, make([]bool, n))
		for _, w := range g.Neighbors(v) {
			d.adjacent[v][w] = true
		}
		d.degree = append(d.degree, g.Degree(v))
		indices, values := g.Features().Row(v)
		for _, i := range indices {
			d.x.Set(int(v), int(i), 1)
		}
		for i, x := range values {
			d.x.Set(int(v), i, float64(x))
		}
		if g.Features().Columns == 0 {
			d.x.Set(int(v), int(v), 1)
		}
	}
	d.clean, d.cleanDegrees, d.h = mat.DenseCopyOf(d.x), slices.Clone(d.degree), new(mat.Dense)
	d.h.Mul(d.x, w)
	var together mat.Dense
	together.Mul(d.x.T(), d.x)
	for i := range inputs {
		d.linked = append(d.linked, make([]bool, inputs))
		for j := range inputs {
			d.linked[i][j] = i != j && together.At(i, j) != 0
		}
	}
	if d.label = int(g.Label(int32(target))); d.label == graph.NoLabel {
		z := d.logits()
		d.label = slices.Index(z, slices.Max(z))
	}
	return d
}

func (d *definition) normalized(i, j int) float64 {
	if i != j && !d.adjacent[i][j] {
		return 0
	}
	return 1 / math.Sqrt(float64((d.degree[i]+1)*(d.degree[j]+1)))
}

// logits is the target's row of Â·Â·X·W.
func (d *definition) logits() []float64 {
	z := make([]float64, len(d.g.Classes()))
	for k := range d.adjacent {
		first := d.normalized(d.target, k)
		if first == 0 {
			continue
		}
		for j := range d.adjacent {
			if second := d.normalized(k, j); second != 0 {
				for c := range z {
					z[c] += first * second * d.h.At(j, c)
				}
			}
		}
	}
	return z
}

func leadOf(z []float64, class int) float64 {
	return z[class] - slices.Max(slices.Delete(slices.Clone(z), class, class+1))
}

func (d *definition) margin() float64 {
	z := d.logits()
	if d.goal >= 0 {
		return z[d.label] - z[d.goal]
	}
	return leadOf(z, d.label)
}

// success is positive once the attack has reached its goal.
func (d *definition) success() float64 {
	if d.goal >= 0 {
		return leadOf(d.logits(), d.goal)
	}
	return -d.margin()
}

func (d *definition) toggle(t trial) {
	a, v := t.attacker, t.other
	if t.feature {
		d.x.Set(a, v, 1-d.x.At(a, v))
		d.h.Slice(a, a+1, 0, len(d.g.Classes())).(*mat.Dense).Mul(d.x.RowView(a).T(), d.w)
		return
	}
	step := 1
	if d.adjacent[a][v] {
		step = -1
	}
	d.adjacent[a][v], d.adjacent[v][a] = step > 0, step > 0
	d.degree[a] += step
	d.degree[v] += step
}

func (d *definition) commit(t trial) {
	d.toggle(t)
	d.made[t] = true
	if !t.feature {
		d.made[trial{attacker: t.other, other: t.attacker}] = true
	}
}

func (d *definition) marginAfter(t trial) float64 {
	d.toggle(t)
	defer d.toggle(t)
	return d.margin()
}

func (d *definition) kind(t trial) spec.Kind {
	switch {
	case t.feature && d.x.At(t.attacker, t.other) == 0:
		return spec.AddFeature
	case t.feature:
		return spec.RemoveFeature
	case d.adjacent[t.attacker][t.other]:
		return spec.RemoveEdge
	default:
		return spec.AddEdge
	}
}

func (d *definition) frozen(v int) bool { return slices.Contains(d.spec.Frozen, d.g.ID(int32(v))) }

func (d *definition) admissible(t trial) bool {
	kind := d.kind(t)
	adds := kind == spec.AddEdge || kind == spec.AddFeature
	switch {
	case d.made[t], adds && d.spec.Only == spec.RemoveOnly, !adds && d.spec.Only == spec.AddOnly:
		return false
	case t.feature:
		return d.spec.Perturb != spec.Edges && (!adds || d.spec.CooccurrenceTest.Use == spec.Off || d.cooccurs(t))
	case d.spec.Perturb == spec.Features, t.other == t.attacker, t.other == d.target, d.frozen(t.other):
		return false
	}
	d.toggle(t)
	defer d.toggle(t)
	return d.degree[t.attacker] > 0 && d.degree[t.other] > 0 &&
		(!d.spec.TestsDegrees(len(d.degree)) || d.likelihoodRatio() < cmp.Or(d.spec.DegreeTest.Threshold, 0.004))
}

func (d *definition) likelihoodRatio() float64 {
	likelihood := func(degrees []int) float64 {
		var n, s float64
		for _, degree := range degrees {
			if degree >= 2 {
				n++
				s += math.Log(float64(degree))
			}
		}
		if n == 0 {
			return 0
		}
		alpha := 1 + n/(s-n*math.Log(1.5))
		return n*math.Log(alpha) + n*alpha*math.Log(2) - (alpha+1)*s
	}
	return 2 * (likelihood(d.cleanDegrees) + likelihood(d.degree) - likelihood(slices.Concat(d.cleanDegrees, d.degree)))
}

func (d *definition) cooccurs(t trial) bool {
	var reached, all float64
	for j, links := range d.linked {
		if d.clean.At(t.attacker, j) == 0 {
			continue
		}
		k := 1e-8
		for _, linked := range links {
			if linked {
				k++
			}
		}
		all += 1 / k
		if links[t.other] {
			reached += 1 / k
		}
	}
	return reached > cmp.Or(d.spec.CooccurrenceTest.Threshold, 0.5)*all
}

// candidates lists the admissible flips in the order that breaks ties.
func (d *definition) candidates(attackers []int) []trial {
	var trials []trial
	for _, feature := range []bool{false, true} {
		others := len(d.degree)
		if feature {
			others = d.g.Features().Columns
		}
		for _, a := range slices.Sorted(slices.Values(attackers)) {
			for other := range others {
				if t := (trial{feature, a, other}); d.admissible(t) {
					trials = append(trials, t)
				}
			}
		}
	}
	return trials
}
