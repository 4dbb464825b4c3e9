package model

import (
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nn"
)

// HasEdgeGradients reports whether a [Probe] can take the model. Attention has no edge weights.
func (m *Model) HasEdgeGradients() bool { return !m.has(GAT) && m.hops() > 0 }

// A Probe differentiates one target's logits by every edge, present or not, and every feature of some
// attackers. It takes time in proportion to the graph, and stores no N × N matrix. The zero Probe is
// ready to use, and it is not safe for concurrent use.
type Probe struct {
	tape  nn.Tape
	stars stars
	// These describe the last call of Forward.
	at          Point
	starWeights *nn.Var
	projected   projection
	result      *nn.Var
	logits      []float64
}

// A Point says where a probe differentiates.
type Point struct {
	Model *Applied
	// Overlay may flip only what belongs to an attacker, and no edge unless Edges is [AsIs].
	Overlay   *graph.Overlay
	Target    int32
	Attackers []int32
	// Edges and Features blend the two matrices. If one is zero, that matrix stays as it is, and
	// its gradient is not wanted. Features can be wanted only if they are binary.
	Edges, Features Blend
}

// Forward returns the target's logits. They are valid until the next call.
func (p *Probe) Forward(at Point) []float64 {
	t, a := &p.tape, at.Model
	t.Reset()
	whole := a.wholeGraph()
	p.at, p.projected = at, a.projected
	p.stars.aim(whole.nodes, at.Attackers)
	weights := t.Zeros(1, len(p.stars.Indices))
	p.stars.weigh(weights.Row(0), at.Overlay)
	edges := relaxed{wholeGraph: whole, blend: at.Edges, stars: p.stars.Pattern, starWeights: nn.Variable(weights), target: int(at.Target)}
	if at.Edges == (Blend{}) {
		edges.blend, edges.starWeights = AsIs, nn.Constant(weights)
	}
	if at.Features != (Blend{}) {
		p.projected = a.projectionOf(t, at.Overlay, whole.nodes, nn.Variable)
		p.blendFeatures()
	}
	p.starWeights, p.result = edges.starWeights, a.network.logits(t, &edges, p.projected)
	p.logits = widen(p.logits, p.result.Row(0))
	return p.logits
}

// divisors returns what normalising divides v's features by, before and after they are blended.
func (p *Probe) divisors(v int32) (before, after float32) {
	a, blend := p.at.Model, p.at.Features
	own, _ := p.at.Overlay.Features(v)
	before = float32(len(own))
	if after = float32(blend.Keep*before) + float32(blend.Fill*float32(a.Inputs())); !a.NormalizeFeatures || after == 0 {
		return 1, 1
	}
	return before, after
}

func (p *Probe) blendFeatures() {
	blend := p.at.Features
	for part, w := range p.at.Model.projecting() {
		if w == nil || blend == AsIs {
			continue
		}
		ofOnes := p.tape.ColumnSums(w.Matrix).Row(0)
		for v := range p.projected[part].Rows {
			before, after := p.divisors(int32(v))
			keep, fill, row := blend.Keep*before/after, blend.Fill/after, p.projected[part].Row(v)
			for k, x := range row {
				row[k] = float32(keep*x) + float32(fill*ofOnes[k])
			}
		}
	}
}

// Backward differentiates the sum of the logits, each multiplied by its weight.
func (p *Probe) Backward(weights []float64) {
	seed := p.tape.Zeros(1, len(weights))
	for c, w := range weights {
		seed.Row(0)[c] = float32(w)
	}
	p.tape.Backward(p.result, seed)
}

// EdgeSlope returns the derivative by the weight of the edge between attacker number i and node v.
func (p *Probe) EdgeSlope(i int, v int32) float64 {
	in, out := p.stars.pair(i, v)
	slopes := p.starWeights.Gradient.Row(0)
	return float64(slopes[in]) + float64(slopes[out])
}

// FeatureSlope returns the derivative by a feature of attacker number i.
func (p *Probe) FeatureSlope(i int, feature int32) (slope float64) {
	a, v := p.at.Model, p.at.Attackers[i]
	for part, w := range a.projecting() {
		if w == nil {
			continue
		}
		weights, row := w.Row(int(feature)), p.projected[part].Row(int(v))
		for k, g := range p.projected[part].Gradient.Row(int(v)) {
			change := weights[k]
			if a.NormalizeFeatures { // the other features then count for less
				change -= row[k]
			}
			slope += float64(g * change)
		}
	}
	_, divisor := p.divisors(v)
	return slope / float64(divisor)
}
