package surrogate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

// A regression is the [objective] of training: the cross-entropy of the softmax of the logits,
// summed over the training nodes.
type regression struct {
	form
	classes                       int
	trainLabels, validationLabels []int32
	residuals                     simd.Table // the derivative of the last loss by each logit
}

func newRegression(f form, g *graph.Graph, train, validation []int32) *regression {
	return &regression{
		form:             f,
		classes:          len(g.Classes()),
		trainLabels:      labels(g, train),
		validationLabels: labels(g, validation),
		residuals:        simd.NewTable(len(train), len(g.Classes())),
	}
}

func labels(g *graph.Graph, nodes []int32) []int32 {
	labels := make([]int32, len(nodes))
	for i, v := range nodes {
		labels[i] = g.Label(v)
	}
	return labels
}

func (r *regression) loss(point []float64) float64 {
	logits := r.trainLogits(point)
	return sumTasks(len(r.trainLabels), rowsPerTask, func(lo, hi int) (sum float64) {
		for i := int32(lo); i < int32(hi); i++ {
			sum += crossEntropy(r.residuals.Row(i)[:r.classes], logits.Row(i), r.trainLabels[i])
		}
		return sum
	})
}

func (r *regression) gradientTo(dst []float64) { r.pullBack(dst, r.residuals) }

// validationLoss returns the mean cross-entropy of the validation nodes' logits times sharpness.
func (r *regression) validationLoss(logits simd.Table, sharpness float64) float64 {
	return sumTasks(len(r.validationLabels), rowsPerTask, func(lo, hi int) (sum float64) {
		row := make([]float64, r.classes)
		for i := int32(lo); i < int32(hi); i++ {
			floats.ScaleTo(row, sharpness, logits.Row(i)[:r.classes])
			sum += crossEntropy(row, row, r.validationLabels[i])
		}
		return sum
	}) / float64(len(r.validationLabels))
}

// crossEntropy returns the loss of the first len(derivative) logits, and sets its derivative.
// The two slices may be the same.
func crossEntropy(derivative, logits []float64, label int32) float64 {
	logits = logits[:len(derivative)]
	highest, sum := slices.Max(logits), 0.0
	shortfall := highest - logits[label]
	for class, z := range logits {
		derivative[class] = math.Exp(z - highest)
		sum += derivative[class]
	}
	scale(derivative, 1/sum)
	derivative[label]--
	return math.Log(sum) + shortfall
}

// meanSquaredRow estimates the mean squared length of the rows of F, which the dual form does not
// store: for a column e of standard normal noise, the expectation of ‖Fᵀe‖² is their sum.
func (r *regression) meanSquaredRow() float64 {
	point := r.randomPoint(0)
	return r.dot(point, point) / float64(len(r.trainLabels)*r.classes)
}

// randomPoint returns Fᵀ times standard normal noise.
func (r *regression) randomPoint(seed uint64) []float64 {
	random := rand.New(rand.NewPCG(seed, 0))
	noise := simd.NewTable(len(r.trainLabels), r.classes)
	for row := range slices.Chunk(noise.Data, noise.Stride) {
		for class := range r.classes {
			row[class] = random.NormFloat64()
		}
	}
	point := make([]float64, r.size())
	r.pullBack(point, noise)
	return point
}
