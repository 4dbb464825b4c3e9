package graph

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// Features is a matrix with a row for each node, in one of three layouts:
//
//   - dense: Values holds the rows end to end, and Starts is empty;
//   - sparse: row v has Values[Starts[v]:Starts[v+1]] in the columns Indices[Starts[v]:Starts[v+1]];
//   - binary: sparse without Values, which are all 1.
//
// The columns of a sparse row ascend. In a Graph, a matrix of zeros and ones is always binary.
type Features struct {
	Columns int
	Starts  []int64
	Indices []int32
	Values  []float32

	edited editedRows
}

// Dense reports whether the matrix stores every entry.
func (f *Features) Dense() bool { return f.Columns > 0 && len(f.Starts) == 0 }

// Binary reports whether there are features and all are 0 or 1.
func (f *Features) Binary() bool { return len(f.Starts) > 0 && len(f.Values) == 0 }

// Row returns v's features. Indices is nil for a dense matrix, and values for a binary one.
func (f *Features) Row(v int32) (indices []int32, values []float32) {
	switch {
	case len(f.Starts) == 0:
		return nil, f.Values[int(v)*f.Columns:][:f.Columns]
	case f.edited != nil && f.edited[v] != nil:
		return f.edited[v], nil
	case len(f.Values) == 0:
		return f.Indices[f.Starts[v]:f.Starts[v+1]], nil
	default:
		return f.Indices[f.Starts[v]:f.Starts[v+1]], f.Values[f.Starts[v]:f.Starts[v+1]]
	}
}

// Binarized returns the binary matrix with a 1 wherever f is not zero.
func (f *Features) Binarized() Features {
	if f.Columns == 0 || f.Binary() {
		return *f
	}
	rows := len(f.Starts) - 1
	if f.Dense() {
		rows = len(f.Values) / f.Columns
	}
	out := Features{Columns: f.Columns, Starts: make([]int64, 1, rows+1)}
	for v := range int32(rows) {
		indices, values := f.Row(v)
		for i, x := range values {
			switch {
			case x == 0:
			case indices == nil:
				out.Indices = append(out.Indices, int32(i))
			default:
				out.Indices = append(out.Indices, indices[i])
			}
		}
		out.Starts = append(out.Starts, int64(len(out.Indices)))
	}
	return out
}

func (f *Features) onlyZerosAndOnes() bool {
	return !slices.ContainsFunc(f.Values, func(x float32) bool { return x != 0 && x != 1 })
}

// subset returns the given rows, in that order.
func (f *Features) subset(rows []int32) Features {
	out := Features{Columns: f.Columns}
	if f.Dense() {
		out.Values = make([]float32, 0, len(rows)*f.Columns)
	} else if f.Columns > 0 {
		out.Starts = make([]int64, 1, len(rows)+1)
	}
	for _, v := range rows {
		indices, values := f.Row(v)
		out.Indices = append(out.Indices, indices...)
		out.Values = append(out.Values, values...)
		if out.Starts != nil {
			out.Starts = append(out.Starts, int64(len(out.Indices)))
		}
	}
	return out
}

// fits reports whether the slices have the lengths of one of the layouts.
func (f *Features) fits(nodes int) bool {
	if len(f.Starts) == 0 {
		return len(f.Indices) == 0 && len(f.Values) == nodes*f.Columns
	}
	return f.Columns > 0 && len(f.Starts) == nodes+1 && partitions(f.Starts, len(f.Indices)) &&
		(len(f.Values) == 0 || len(f.Values) == len(f.Indices))
}

func (g *Graph) checkFeatures() error {
	f := &g.features
	if f.Columns < 0 || f.Columns > spec.MaxFeatures || !f.fits(g.Nodes()) {
		return spec.Invalidf("the features are not a matrix of %d rows and %d columns", g.Nodes(), f.Columns)
	}
	return checkEachNode(g.Nodes(), func(v int32) error {
		indices, values := f.Row(v)
		if !ascendsWithin(indices, f.Columns) {
			return spec.Invalidf("the features of node %s are not distinct, ascending columns below %d", g.ID(v), f.Columns)
		}
		for i, x := range values {
			if x-x == 0 { // false only for NaN and the infinities
				continue
			}
			if indices != nil {
				i = int(indices[i])
			}
			return spec.Invalidf("feature %d of node %s is %v; features must be finite", i, g.ID(v), x)
		}
		return nil
	})
}
