package spectrum

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/internal/simd"
)

const tolerance = 1e-9

func asDense(t simd.Table, columns int) *mat.Dense {
	return mat.NewDense(len(t.Data)/t.Stride, t.Stride, t.Data).Slice(0, len(t.Data)/t.Stride, 0, columns).(*mat.Dense)
}

// problemOf bounds the eigenvalues by the largest sum of a row, which is loose.
func problemOf(m mat.Symmetric, count int) Problem {
	bound := max(mat.Norm(m, 1), 1)
	return Problem{
		Size: m.SymmetricDim(), Low: -bound, High: bound, Count: count, Tolerance: tolerance,
		Operator: func(dst, x simd.Table, scale, shift float64) {
			var product mat.Dense
			product.Mul(m, asDense(x, x.Stride))
			floats.AddScaled(dst.Data, scale, product.RawMatrix().Data)
			floats.AddScaled(dst.Data, -scale*shift, x.Data)
		},
	}
}

func symmetric(n int, entry func(i, j int) float64) *mat.SymDense {
	m := mat.NewSymDense(n, nil)
	for j := range n {
		for i := range j + 1 {
			m.SetSym(i, j, entry(i, j))
		}
	}
	return m
}

func diagonal(n int, entry func(i int) float64) *mat.SymDense {
	m := mat.NewSymDense(n, nil)
	for i := range n {
		m.SetSym(i, i, entry(i))
	}
	return m
}

func gaussian(n int) *mat.SymDense {
	random := rand.New(rand.NewPCG(1, 2))
	return symmetric(n, func(_, _ int) float64 { return random.NormFloat64() })
}

func TestLowestAgreesWithGonum(t *testing.T) {
	const count, large = 12, 150 // large enough to iterate
	for name, m := range map[string]*mat.SymDense{
		"one row":               gaussian(1),
		"two rows":              gaussian(2),
		"fewer rows than pairs": gaussian(10),
		"small":                 gaussian(60),
		"small of rank one":     symmetric(60, func(_, _ int) float64 { return 1 }),
		"large":                 gaussian(large),
		"zero":                  mat.NewSymDense(large, nil),
		"rank one":              symmetric(large, func(_, _ int) float64 { return -1 }),
		"repeats beyond block":  diagonal(large, func(i int) float64 { return float64(min(i-5, 0)+max(i-100, 0)) / 50 }),
		"repeats at the top":    diagonal(large, func(i int) float64 { return float64(min(i, 4)) / 4 }),
		"outlier below a crowd": diagonal(large, func(i int) float64 { return float64(min(i, 1)) + float64(i*i)/large/large }),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Lowest(t.Context(), problemOf(m, count))
			if err != nil {
				t.Fatal(err)
			}
			var want mat.EigenSym
			want.Factorize(m, false)
			k := min(count, m.SymmetricDim())
			if !floats.EqualApprox(got.Values, want.Values(nil)[:k], tolerance) {
				t.Fatalf("the values are %v, want %v", got.Values, want.Values(nil)[:k])
			}
			vectors := asDense(got.Vectors, k)
			var residual mat.VecDense
			for i, value := range got.Values {
				residual.MulVec(m, vectors.ColView(i))
				residual.AddScaledVec(&residual, -value, vectors.ColView(i))
				if norm := residual.Norm(2); !(norm <= tolerance) {
					t.Errorf("pair %d has a residual of %g", i, norm)
				}
			}
			var gram mat.Dense
			gram.Mul(vectors.T(), vectors)
			if !mat.EqualApprox(&gram, diagonal(k, func(int) float64 { return 1 }), tolerance) {
				t.Error("the vectors are not orthonormal")
			}
		})
	}
}

func TestLowestReportsNoConvergence(t *testing.T) {
	exact := problemOf(gaussian(70), 4)
	exact.Tolerance = 1e-30
	for name, p := range map[string]Problem{
		"tolerance below rounding": exact,
		"small with NaN":           problemOf(diagonal(10, func(int) float64 { return math.NaN() }), 4),
		"large with NaN":           problemOf(diagonal(70, func(int) float64 { return math.NaN() }), 4),
	} {
		if _, err := Lowest(t.Context(), p); !errors.Is(err, ErrNoConvergence) {
			t.Errorf("%s: got error %v, want %v", name, err, ErrNoConvergence)
		}
	}
}

func TestLowestStopsWithinAFilter(t *testing.T) {
	const lastCall = 4
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	p, calls := problemOf(gaussian(70), 4), 0 // one panel, so no calls are concurrent
	operator := p.Operator
	p.Operator = func(dst, x simd.Table, scale, shift float64) {
		if calls++; calls == lastCall {
			cancel()
		}
		operator(dst, x, scale, shift)
	}
	if _, err := Lowest(ctx, p); !errors.Is(err, context.Canceled) || calls != lastCall {
		t.Errorf("got error %v after %d products, want %v after %d", err, calls, context.Canceled, lastCall)
	}
}
