package surrogate

import (
	"gonum.org/v1/gonum/floats"

	"github.com/graphsiege/graphsiege/engine/internal/parallel"
)

const elementsPerTask = 1 << 16

func dot(a, b []float64) float64 {
	return sumTasks(len(a), elementsPerTask, func(lo, hi int) float64 { return floats.Dot(a[lo:hi], b[lo:hi]) })
}

// addScaled adds factor · x to dst.
func addScaled(dst []float64, factor float64, x []float64) {
	parallel.For(len(dst), elementsPerTask, func(lo, hi int) { floats.AddScaled(dst[lo:hi], factor, x[lo:hi]) })
}

// scaleTo sets dst to factor · x. They may be the same slice.
func scaleTo(dst []float64, factor float64, x []float64) {
	parallel.For(len(dst), elementsPerTask, func(lo, hi int) { floats.ScaleTo(dst[lo:hi], factor, x[lo:hi]) })
}
