package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const guard = 2 * Lanes // entries after every output, which a kernel must leave alone

func randoms(random *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

// checkTwins runs both kernels on copies of one random output of that length.
func checkTwins(t *testing.T, random *rand.Rand, length int, fast, twin func(out []float32)) {
	t.Helper()
	got := randoms(random, length+guard)
	want := slices.Clone(got)
	fast(got[:length:length])
	twin(want[:length:length])
	for i := range want {
		if math.Float32bits(got[i]) != math.Float32bits(want[i]) {
			t.Fatalf("entry %d of %d is %v, and %v in Go", i, length, got[i], want[i])
		}
	}
}

func TestSparseTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for width := Lanes; width <= 20*Lanes; width += Lanes {
		rows, columns := random.IntN(9), 1+random.IntN(9)
		s := Entries{Starts: []int64{3}, Indices: make([]int32, 3)}
		for range rows {
			for range random.IntN(5) {
				s.Indices = append(s.Indices, random.Int32N(int32(columns)))
			}
			s.Starts = append(s.Starts, int64(len(s.Indices)))
		}
		s.Weights = randoms(random, len(s.Indices))
		byRow, byColumn := Rows{randoms(random, (rows+1)*width), width}, Rows{randoms(random, columns*width), width}
		clear(byRow.Data[:random.IntN(len(byRow.Data))/2])
		for _, plus := range []Rows{byRow, {byRow.Data, 0}} {
			checkTwins(t, random, rows*width,
				func(out []float32) { s.Gather(Rows{out, width}, plus, byColumn) },
				func(out []float32) { s.gather(Rows{out, width}, plus, byColumn) })
		}
		checkTwins(t, random, columns*width,
			func(out []float32) { s.Scatter(Rows{out, width}, byRow) },
			func(out []float32) { s.scatter(Rows{out, width}, byRow) })
		checkTwins(t, random, len(s.Indices),
			func(out []float32) { Entries{s.Starts, s.Indices, out}.Dots(byRow, byColumn) },
			func(out []float32) { Entries{s.Starts, s.Indices, out}.dots(byRow, byColumn) })
	}
}

func TestDenseTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for range 200 {
		rows, inner, width := random.IntN(14), 1+random.IntN(9), Lanes*(1+random.IntN(5))
		a := Factor{Data: randoms(random, rows*inner), Rows: rows, Inner: inner, RowStep: inner, InnerStep: 1}
		if random.IntN(2) == 0 {
			a.RowStep, a.InnerStep = 1, rows
		}
		if rows == 0 {
			continue
		}
		b := Rows{randoms(random, inner*width), width}
		checkTwins(t, random, rows*width,
			func(out []float32) { a.Multiply(Rows{out, width}, Rows{out, width}, b) },
			func(out []float32) { a.multiply(Rows{out, width}, Rows{out, width}, b) })
		checkTwins(t, random, rows*width,
			func(out []float32) { a.Multiply(Rows{out, width}, Rows{b.Data, 0}, b) },
			func(out []float32) { a.multiply(Rows{out, width}, Rows{b.Data, 0}, b) })
	}
}

func TestEntrywiseTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for _, n := range []int{0, Lanes, 500 * Lanes} {
		x, y, wide := randoms(random, n), randoms(random, n), randoms(random, n)
		mix(wide, 40, wide, 0, wide)
		checkTwins(t, random, n, func(out []float32) { Mix(out, 0.3, x, -2, y) }, func(out []float32) { mix(out, 0.3, x, -2, y) })
		checkTwins(t, random, n, func(out []float32) { Gate(out, x, y, 0.2) }, func(out []float32) { gateGo(out, x, y, 0.2) })
		checkTwins(t, random, n, func(out []float32) { Exp(out, wide) }, func(out []float32) { exp(out, wide) })
		checkTwins(t, random, n, func(out []float32) { Drop(out, x, 0.75, 9) }, func(out []float32) { drop(out, x, 4, 1<<30, 9) })

		for _, columns := range []int{1, 7, 8, 33, 40} {
			width := (columns + Lanes - 1) / Lanes * Lanes
			checkTwins(t, random, n/width*width, func(out []float32) { Softmax(out, wide, width, columns) }, func(out []float32) { softmax(out, wide, width, columns) })
		}

		step := AdamStep{Decay: 5e-4, MeanKeep: 0.9, MeanGain: 0.1, SquareKeep: 0.999, SquareGain: 0.001, Rate: 0.01, Epsilon: 1e-8}
		adam := func(apply func(weights, gradient, mean, square []float32)) func([]float32) {
			return func(out []float32) {
				exp(out[2*n:], y)
				apply(out[:n], x, out[n:2*n], out[2*n:])
			}
		}
		checkTwins(t, random, 3*n, adam(step.Apply), adam(step.apply))
	}
}

func TestExpAgainstTheLibrary(t *testing.T) {
	x := make([]float32, 12_000)
	for i := range x {
		x[i] = float32(i)/100 - expLimit
	}
	got := make([]float32, len(x))
	Exp(got, x)
	for i := range x {
		if want := math.Exp(float64(x[i])); math.Abs(float64(got[i])/want-1) > 2e-7 || x[i] == 0 && got[i] != 1 {
			t.Fatalf("exp(%v) = %v, want %v", x[i], got[i], want)
		}
	}
}

func TestDropKeepsItsShareInEveryColumn(t *testing.T) {
	const rows, width, share = 20_000, 16, 0.3
	x := slices.Repeat([]float32{1}, rows*width)
	Drop(x, x, share, 7)
	var sums [width]float64
	for i, kept := range x {
		sums[i%width] += float64(kept) / rows
	}
	if slices.Min(sums[:]) < 0.98 || slices.Max(sums[:]) > 1.02 {
		t.Errorf("the columns' means are %.3f, want 1", sums)
	}
}
