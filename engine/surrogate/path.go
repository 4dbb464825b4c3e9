package surrogate

import (
	"context"
	"math"
)

// Training weakens the penalty step by step. Strengths are in units of the mean squared length of
// a training node's row of Â²X.
const (
	firstStrength = 1
	relaxation    = 4 // what each step divides the strength by
	longestPath   = 8
	// blindStrength serves when there are no validation nodes.
	blindStrength = 1.0 / 16
	// leastGain is the fall in mean validation loss that is worth a step along the path, or logits
	// twice as large. Without it, margins would grow without bound on classes that are separable.
	leastGain = 0.01
)

// followPath returns the fit that the validation nodes choose.
func followPath(ctx context.Context, r *regression) ([]float64, error) {
	best := make([]float64, r.size())
	unit := r.meanSquaredRow()
	if unit <= 0 {
		return best, nil // no feature reaches a training node
	}
	solver := newLBFGS(r, r.size(), 1/(unit*float64(len(r.trainLabels))))
	if len(r.validationLabels) == 0 {
		err := solver.minimize(ctx, blindStrength*unit)
		return solver.point, err
	}
	strength, bestLoss := firstStrength*unit, math.Inf(1)
	for range longestPath {
		if err := solver.minimize(ctx, strength); err != nil {
			return nil, err
		}
		sharpness, loss := r.calibrate(solver.point)
		if loss > bestLoss-leastGain {
			break
		}
		scaleTo(best, sharpness, solver.point)
		strength, bestLoss = strength/relaxation, loss
	}
	return best, nil
}

// calibrate returns the factor for point that suits the validation nodes, and their loss with it.
// A penalty shrinks the logits. Undoing that directly costs far less than fitting weaker penalties
// would, and leaves the path to judge only the direction of the weights.
func (r *regression) calibrate(point []float64) (sharpness, loss float64) {
	const stepsPerDoubling, mostDoublings = 4, 10
	growth := math.Exp2(1.0 / stepsPerDoubling)
	logits := r.validationLogits(point)
	sharpness, loss = 1, r.validationLoss(logits, 1)
	for range stepsPerDoubling * mostDoublings {
		next := r.validationLoss(logits, sharpness*growth)
		if next > loss-leastGain/stepsPerDoubling {
			break
		}
		sharpness, loss = sharpness*growth, next
	}
	return sharpness, loss
}
