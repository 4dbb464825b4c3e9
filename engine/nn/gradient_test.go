package nn_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/graphsiege/graphsiege/engine/nn"
)

// randomMatrix keeps its entries clear of zero, where ReLU has no derivative.
func randomMatrix(random *rand.Rand, rows, columns int) nn.Matrix {
	m := nn.NewMatrix(rows, columns)
	for i := range rows {
		for k := range columns {
			m.Row(i)[k] = (0.2 + random.Float32()) * float32(1-2*random.IntN(2))
		}
	}
	return m
}

// pattern has 4 rows over 6 columns, with an empty row and a repeated entry.
var pattern = nn.Pattern{Columns: 6, Starts: []int64{0, 3, 3, 7, 9}, Indices: []int32{0, 2, 5, 2, 1, 1, 4, 3, 0}}

type shape struct{ rows, columns int }

var operations = map[string]struct {
	operands []shape
	run      func(t *nn.Tape, x []*nn.Var) *nn.Var
}{
	"Product":           {[]shape{{37, 5}, {5, 19}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Product(x[0], x[1], nil) }},
	"Product with bias": {[]shape{{6, 9}, {9, 3}, {1, 3}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Product(x[0], x[1], x[2]) }},
	"Product with rows": {[]shape{{6, 9}, {9, 3}, {6, 3}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Product(x[0], x[1], x[2]) }},
	"Propagate":         {[]shape{{1, 9}, {7, 11}, {1, 11}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Propagate(pattern, x[0], x[1], x[2]) }},
	"Propagate a slice": {[]shape{{1, 9}, {6, 3}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Propagate(pattern.Slice(2, 4), x[0], x[1], nil) }},
	"Degrees":           {[]shape{{1, 9}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Degrees(pattern, x[0]) }},
	"Attend":            {[]shape{{6, 2}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Attend(pattern, x[0]) }},
	"Attend a slice":    {[]shape{{6, 2}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Attend(pattern.Slice(2, 4), x[0]) }},
	"Add":               {[]shape{{3, 9}, {1, 9}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Add(x[0], x[1]) }},
	"Mix":               {[]shape{{3, 9}, {3, 9}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Mix(0.5, x[0], -2, x[1]) }},
	"ReLU":              {[]shape{{3, 9}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.ReLU(x[0], 0.1) }},
	"ELU":               {[]shape{{3, 9}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.ELU(x[0]) }},
	"Tanh":              {[]shape{{3, 9}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Tanh(x[0]) }},
	"Dropout":           {[]shape{{3, 9}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Dropout(x[0], 0.4, 5) }},
	"Inverse":           {[]shape{{1, 19}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Inverse(x[0]) }},
	"InverseRoot":       {[]shape{{1, 19}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.InverseRoot(x[0]) }},
	"Rows":              {[]shape{{5, 3}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Rows(x[0], 1, 3) }},
	"Entry":             {[]shape{{1, 12}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Entry(x[0], 9) }},
	"CrossEntropy": {[]shape{{10, 3}}, func(t *nn.Tape, x []*nn.Var) *nn.Var {
		return t.CrossEntropy(x[0], []int32{0, 2, 1, 1, 0, 2, 2, 1, 0, 0})
	}},
	"Split and Join": {[]shape{{3, 15}}, func(t *nn.Tape, x []*nn.Var) *nn.Var {
		parts := t.Split(x[0], 3)
		return t.Join([]*nn.Var{parts[2], parts[0], parts[2]})
	}},
	"an operand used thrice": {[]shape{{4, 4}}, func(t *nn.Tape, x []*nn.Var) *nn.Var { return t.Add(t.Product(x[0], x[0], nil), x[0]) }},
}

func TestGradientsByFiniteDifferences(t *testing.T) {
	for name, op := range operations {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			var operands []*nn.Var
			for _, s := range op.operands {
				operands = append(operands, nn.Variable(randomMatrix(random, s.rows, s.columns)))
			}
			var tape, other nn.Tape
			result := op.run(&tape, operands)
			weights := randomMatrix(random, result.Rows, result.Columns)
			tape.Backward(result, weights)

			objective := func(entry *float32, step float32) (sum float64) {
				defer func(before float32) { *entry = before }(*entry)
				*entry += step
				other.Reset() // so that stale buffers would show
				for i, x := range op.run(&other, operands).Values() {
					sum += float64(x) * float64(weights.Values()[i])
				}
				return sum
			}
			const step = 1. / 512
			for n, x := range operands {
				for i := range x.Rows {
					for k, got := range x.Gradient.Row(i) {
						want := (objective(&x.Row(i)[k], step) - objective(&x.Row(i)[k], -step)) / (2 * step)
						if math.Abs(float64(got)-want) > 1e-3*max(1, math.Abs(want)) {
							t.Fatalf("operand %d, entry (%d, %d): gradient %v, want %v", n, i, k, got, want)
						}
					}
				}
			}
		})
	}
}

func TestLargeProductsDoNotDependOnCores(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	const rows = 20_001
	x, w, weights := randomMatrix(random, rows, 3), randomMatrix(random, 3, 2), randomMatrix(random, rows, 2)
	run := func(cores int) []float32 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		tape, variable := new(nn.Tape), nn.Variable(w)
		tape.Backward(tape.Product(nn.Constant(x), variable, nil), weights)
		return variable.Gradient.Values()
	}
	got := run(1)
	if again := run(3); !slices.Equal(got, again) {
		t.Errorf("one core gives %v, and three give %v", got, again)
	}
	var want float64
	for i := range rows {
		want += float64(x.Row(i)[2] * weights.Row(i)[1])
	}
	if math.Abs(float64(got[5])-want) > 1e-2 {
		t.Errorf("the gradient is %v, want %v", got[5], want)
	}
}

func TestAdamFollowsItsDefinition(t *testing.T) {
	const rate, decay = 0.01, 0.1
	w := nn.Variable(nn.Vector([]float32{1.5}))
	adam := nn.NewAdam(rate, decay, []*nn.Var{w})
	want, mean, square := 1.5, 0.0, 0.0
	for step := 1.0; step <= 50; step++ {
		w.Gradient = nn.Vector([]float32{float32(math.Sin(step))})
		adam.Step()
		g := math.Sin(step) + decay*want
		mean, square = 0.9*mean+0.1*g, 0.999*square+0.001*g*g
		want -= rate * mean / (1 - math.Pow(0.9, step)) / (math.Sqrt(square/(1-math.Pow(0.999, step))) + 1e-8)
	}
	if got := w.Row(0)[0]; math.Abs(float64(got)-want) > 1e-5 {
		t.Errorf("the weight is %v, want %v", got, want)
	}
}
