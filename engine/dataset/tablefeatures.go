package dataset

import (
	"fmt"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/large"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/table"
)

// A source is a column of a node table that gives features.
type source struct {
	column int
	// Either it was read as numbers, of which it is this one in a row, or it has an encoding.
	number int
	*encoding
	table.Keys
}

func (s *source) features() int {
	if s.encoding == nil {
		return 1
	}
	return s.width
}

// takeFeatures makes a matrix of every column that can be part of one, in the table's order.
func (n *nodeTable) takeFeatures() error {
	var sources []source
	for i, u := range n.uses {
		if number, found := slices.BinarySearch(n.numbers, i); found {
			sources, n.uses[i] = append(sources, source{column: i, number: number}), asFeature
		} else if u == undecided || u == asFeature || u == asCategory {
			e, err := n.encode(i)
			if err != nil {
				return err
			}
			if e != nil {
				sources = append(sources, source{column: i, encoding: e, Keys: n.keys[i].Keys})
			}
		}
	}
	sources = n.withoutCopiesOfLabel(sources)

	width := 0
	for _, s := range sources {
		width += s.features()
	}
	if width > spec.MaxFeatures {
		return fmt.Errorf("the columns make %d features; the limit is %d", width, spec.MaxFeatures)
	}
	if width == 0 {
		return nil
	}
	n.nodes.FeatureNames = n.featureNames(sources)
	return n.fillFeatures(sources, width)
}

// featureNames returns nil if the table has none to give.
func (n *nodeTable) featureNames(sources []source) (names []string) {
	isList := func(s source) bool { return s.encoding != nil && s.names == nil }
	if !n.Named || len(sources) == 1 && isList(sources[0]) || slices.ContainsFunc(sources, func(s source) bool { return isList(s) && s.width > table.MaxColumns }) {
		return nil
	}
	for _, s := range sources {
		switch name := n.Columns[s.column].Name; {
		case s.encoding == nil:
			names = append(names, name)
		case isList(s):
			for i := range s.width {
				names = append(names, fmt.Sprintf("%s[%d]", name, i))
			}
		default:
			names = append(names, s.names...)
		}
	}
	return names
}

func (n *nodeTable) fillFeatures(sources []source, width int) error {
	nonZeros := n.data.NonZeros()
	for _, s := range sources {
		for _, code := range s.Codes {
			nonZeros += len(s.of(code))
		}
	}
	m, filled := newMatrixBuilder(n.data.Rows, width, nonZeros), 0
	for row, numbers := range n.data.Numbers() {
		first := int32(0)
		for i := range sources {
			s := &sources[i]
			entries := []entry{{}}
			if s.encoding != nil {
				entries = s.of(s.Codes[row])
			} else {
				entries[0].value = numbers[s.number]
			}
			for _, e := range entries {
				if e.value != e.value { // NaN
					if filled++; n.opts.MissingAs == nil {
						return n.data.Errorf(row, "column %.40q has no value; fill it in, give --missing-as, or give the column to --drop-columns", n.Columns[s.column].Name)
					}
					e.value = float32(*n.opts.MissingAs)
				}
				m.set(row, first+e.feature, e.value)
			}
			first += int32(s.features())
		}
		m.endRow()
	}
	if filled > 0 {
		n.nodes.remark("Read %s as %g.", plural(filled, "missing number"), float32(*n.opts.MissingAs))
	}
	n.nodes.Features = m.Features
	return nil
}

// A matrixBuilder fills features row by row, in whichever layout is smaller.
type matrixBuilder struct{ graph.Features }

func newMatrixBuilder(rows, columns, nonZeros int) *matrixBuilder {
	if 2*nonZeros > rows*columns {
		return &matrixBuilder{graph.Features{Columns: columns, Values: large.Make[float32](rows * columns)}}
	}
	return &matrixBuilder{graph.Features{
		Columns: columns, Starts: make([]int64, 1, rows+1), Indices: make([]int32, 0, nonZeros), Values: make([]float32, 0, nonZeros),
	}}
}

func (m *matrixBuilder) set(row int, column int32, value float32) {
	if m.Starts == nil {
		m.Values[row*m.Columns+int(column)] = value
	} else if value != 0 {
		m.Indices, m.Values = append(m.Indices, column), append(m.Values, value)
	}
}

func (m *matrixBuilder) endRow() {
	if m.Starts != nil {
		m.Starts = append(m.Starts, int64(len(m.Indices)))
	}
}
