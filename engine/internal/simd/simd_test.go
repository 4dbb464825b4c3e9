package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAddRowsMatchesItsTwinBitForBit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for columns := 1; columns <= 80; columns++ {
		table := NewTable(50, columns)
		for i := range table.Data {
			table.Data[i] = random.NormFloat64()
		}
		rows, scales := make([]int32, random.IntN(30)), make([]float64, 30)
		for i := range rows {
			rows[i], scales[i] = random.Int32N(50), random.NormFloat64()
		}
		// One entry beyond the stride catches an overrun.
		got := slices.Repeat([]float64{math.Pi}, table.Stride+1)
		want := slices.Clone(got)
		table.AddRows(got, rows)
		table.addRows(want, rows)
		table.AddScaledRows(got, rows, scales)
		table.addScaledRows(want, rows, scales)
		if !slices.Equal(got, want) {
			t.Fatalf("%d columns: got %v, want %v", columns, got, want)
		}
	}
}

func TestAddScaledRowsByHand(t *testing.T) {
	table := Table{Stride: 4, Data: []float64{1, 2, 3, 4, 10, 20, 30, 40}}
	got := []float64{1, 1, 1, 1}
	table.AddScaledRows(got, []int32{1, 0, 1}, []float64{1, -2, 0.5})
	if want := []float64{14, 27, 40, 53}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFilterMatchesItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const n = 100
	column := func() []float32 {
		c := make([]float32, n)
		for i := range c {
			c[i] = float32(random.NormFloat64())
		}
		return c
	}
	for trial := range 2000 {
		f := Filter{Scaled: Gap{column(), column()}, Low: random.Float32() - 0.7, High: random.Float32() + 0.3}
		if trial%2 == 0 {
			f.Offset = Gap{column(), column()}
		}
		from := random.IntN(n)
		to := from + random.IntN(n-from+1)
		bar := min(f.Bound(random.IntN(n)), f.Bound(random.IntN(n)), f.Bound(random.IntN(n))) // equality must pass
		if got, want := f.Next(from, to, bar), f.next(from, to, bar); got != want {
			t.Fatalf("trial %d: Next(%d, %d) = %d, want %d", trial, from, to, got, want)
		}
		var gaps []float32
		for i := from; i < n; i++ {
			gaps = append(gaps, f.Scaled.At(i))
		}
		if low, high := f.Scaled.Slice(from, n).Range(); low != slices.Min(gaps) || high != slices.Max(gaps) {
			t.Fatalf("trial %d: Range = %v, %v for %v", trial, low, high, gaps)
		}
	}
}
