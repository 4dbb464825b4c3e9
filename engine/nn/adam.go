package nn

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/nn/internal/kernel"
)

// Adam is the optimiser of Kingma and Ba (2015), with PyTorch's constants and its weight decay, which
// is a penalty on the squares.
type Adam struct {
	rate, decay    float32
	variables      []*Var
	means, squares []Matrix
	// The decay rates of the means and the squares, raised to the number of steps.
	meanBias, squareBias float64
}

// NewAdam returns an optimiser that changes the variables in place.
func NewAdam(rate, decay float32, variables []*Var) *Adam {
	a := &Adam{rate: rate, decay: decay, variables: variables, meanBias: 1, squareBias: 1}
	for _, v := range variables {
		a.means, a.squares = append(a.means, NewMatrix(v.Rows, v.Columns)), append(a.squares, NewMatrix(v.Rows, v.Columns))
	}
	return a
}

// Step moves the variables against their gradients, and then empties those.
func (a *Adam) Step() {
	const meanKeep, squareKeep, epsilon = 0.9, 0.999, 1e-8
	a.meanBias, a.squareBias = float64(a.meanBias*meanKeep), float64(a.squareBias*squareKeep)
	root := math.Sqrt(1 - a.squareBias)
	step := kernel.AdamStep{
		Decay: a.decay, MeanKeep: meanKeep, MeanGain: 1 - meanKeep, SquareKeep: squareKeep, SquareGain: 1 - squareKeep,
		Rate: float32(float64(a.rate) * root / (1 - a.meanBias)), Epsilon: float32(epsilon * root),
	}
	for i, v := range a.variables {
		if !v.Gradient.Empty() {
			step.Apply(v.data, v.Gradient.data, a.means[i].data, a.squares[i].data)
			v.Gradient = Matrix{}
		}
	}
}
