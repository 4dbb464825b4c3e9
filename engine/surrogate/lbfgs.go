package surrogate

import (
	"context"
	"slices"
)

// An objective is a smooth convex loss over a space with its own inner product.
type objective interface {
	dot(a, b []float64) float64
	loss(point []float64) float64
	// gradientTo sets dst to the gradient, under dot, at the point last given to loss.
	gradientTo(dst []float64)
}

const (
	remembered     = 6 // moves
	mostIterations = 100
	mostHalvings   = 30
	// tolerance is the share of the value that a step must promise to gain.
	tolerance = 1e-4
	// sufficientGain is the share of its promise that a step must keep: Armijo's condition.
	sufficientGain = 1e-4
)

// lbfgs minimises loss(x) + strength/2 · ‖x‖² by limited-memory BFGS. Unlike gonum's, it takes any
// inner product, and keeps what it has learnt of the curvature when the strength changes.
type lbfgs struct {
	objective
	strength        float64
	point, gradient []float64
	value           float64
	firstRate       float64 // multiplies the gradient until there is a move to learn from
	moves           []move  // the oldest first
	next            move    // room for the move being made
}

// A move is a step and the change that it made to the gradient.
type move struct {
	step, change []float64
	curvature    float64 // step · change
}

func newMove(size int) move { return move{step: make([]float64, size), change: make([]float64, size)} }

// newLBFGS starts at the origin.
func newLBFGS(o objective, size int, firstRate float64) *lbfgs {
	l := &lbfgs{objective: o, point: make([]float64, size), gradient: make([]float64, size), firstRate: firstRate, next: newMove(size)}
	l.value = l.loss(l.point)
	l.gradientTo(l.gradient)
	return l
}

// minimize moves the point to the minimum for a positive strength. It fails only if ctx ends.
func (l *lbfgs) minimize(ctx context.Context, strength float64) error {
	l.setStrength(strength)
	for range mostIterations {
		if err := ctx.Err(); err != nil {
			return err
		}
		l.proposeStep()
		if !l.takeStep() {
			break
		}
		l.learn()
	}
	return nil
}

// setStrength corrects what is known for a new penalty, which is exact as the penalty is quadratic.
func (l *lbfgs) setStrength(strength float64) {
	shift := strength - l.strength
	l.strength = strength
	l.value += shift / 2 * l.dot(l.point, l.point)
	addScaled(l.gradient, shift, l.point)
	for i := range l.moves {
		m := &l.moves[i]
		addScaled(m.change, shift, m.step)
		m.curvature = l.dot(m.step, m.change)
	}
	l.moves = slices.DeleteFunc(l.moves, move.spoilt)
}

// spoilt reports whether rounding has hidden the curvature, which is positive in exact arithmetic.
func (m move) spoilt() bool { return !(m.curvature > 0) }

// proposeStep sets the next step by the two-loop recursion.
func (l *lbfgs) proposeStep() {
	step := l.next.step
	scaleTo(step, -1, l.gradient)
	var shares [remembered]float64
	for i, m := range slices.Backward(l.moves) {
		shares[i] = l.dot(m.step, step) / m.curvature
		addScaled(step, -shares[i], m.change)
	}
	rate := l.firstRate
	if len(l.moves) > 0 {
		last := l.moves[len(l.moves)-1]
		rate = last.curvature / l.dot(last.change, last.change)
	}
	scaleTo(step, rate, step)
	for i, m := range l.moves {
		addScaled(step, shares[i]-l.dot(m.change, step)/m.curvature, m.step)
	}
}

// takeStep halves the next step until it lowers the value, and takes it. It reports false if no
// step is worth taking.
func (l *lbfgs) takeStep() bool {
	step, trial := l.next.step, l.next.change
	promise := -l.dot(l.gradient, step)
	// Without a move to learn from, the length of the step is a guess, and so is its promise.
	if !(promise > 0) || len(l.moves) > 0 && promise <= tolerance*l.value {
		return false
	}
	for range mostHalvings {
		copy(trial, l.point)
		addScaled(trial, 1, step)
		if value := l.loss(trial) + l.strength/2*l.dot(trial, trial); value <= l.value-sufficientGain*promise {
			l.point, l.next.change, l.value = trial, l.point, value
			return true
		}
		scaleTo(step, 0.5, step)
		promise /= 2
	}
	return false
}

// learn updates the gradient after a step, and remembers the move.
func (l *lbfgs) learn() {
	m := l.next
	scaleTo(m.change, -1, l.gradient)
	l.gradientTo(l.gradient)
	addScaled(l.gradient, l.strength, l.point)
	addScaled(m.change, 1, l.gradient)
	m.curvature = l.dot(m.step, m.change)
	switch {
	case m.spoilt():
	case len(l.moves) < remembered:
		l.moves, l.next = append(l.moves, m), newMove(len(m.step))
	default:
		l.next = l.moves[0]
		l.moves = append(slices.Delete(l.moves, 0, 1), m)
	}
}
