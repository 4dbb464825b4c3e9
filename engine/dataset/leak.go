package dataset

import (
	"math"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/table"
)

// withoutCopiesOfLabel drops the columns that follow from the label, such as its number, its name
// or its one-hot form. A model would read the answer there, and no flip of an edge would move it.
// Columns that the user has asked for stay.
func (n *nodeTable) withoutCopiesOfLabel(sources []source) []source {
	if n.nodes.Labels == nil {
		return sources
	}
	var suspects []suspect
	for _, s := range sources {
		if !n.chosen[s.column] {
			suspects = append(suspects, suspect{s, slices.Repeat([]uint32{noValue}, len(n.nodes.Classes))})
		}
	}
	sizes := make([]int, len(n.nodes.Classes))
	for row, numbers := range n.data.Numbers() {
		if class := n.nodes.Labels[row]; class != graph.NoLabel {
			sizes[class]++
			suspects = slices.DeleteFunc(suspects, func(s suspect) bool { return !s.agrees(class, s.cell(row, numbers)) })
		}
		if len(suspects) == 0 {
			return sources
		}
	}

	label := "label"
	for _, i := range n.with(asLabel) {
		label = fold(n.Columns[i].Name)
	}
	var copies []string
	for _, s := range suspects {
		nodesOfValue := map[uint32]int{}
		for class, value := range s.ofClass {
			if value != noValue {
				nodesOfValue[value] += sizes[class]
			}
		}
		name := n.Columns[s.column].Name
		if !tellsApart(nodesOfValue, n.Named && len(label) > 1 && strings.Contains(fold(name), label)) {
			continue
		}
		if n.uses[s.column], copies = dropped, append(copies, name); s.encoding != nil {
			n.uses[s.column] = asAttribute
		}
	}
	if len(copies) > 0 {
		n.nodes.remark("Kept %s out of the features, for following from the label; --feature-columns overrides that.", abridge(copies))
	}
	return slices.DeleteFunc(sources, func(s source) bool { return n.uses[s.column] == dropped || n.uses[s.column] == asAttribute })
}

// A suspect is a column that has so far had one value in each class, or none.
type suspect struct {
	source
	ofClass []uint32
}

// noValue is the bits of a NaN, and of the code of an empty cell.
const noValue = math.MaxUint32

func (s suspect) cell(row int, numbers []float32) uint32 {
	if s.encoding == nil {
		if x := numbers[s.number]; x == x {
			return math.Float32bits(x)
		}
	} else if code := s.Codes[row]; code != table.Empty && !table.IsMissing(s.Values[code]) {
		return uint32(code)
	}
	return noValue
}

func (s suspect) agrees(class int32, value uint32) bool {
	if s.ofClass[class] == noValue {
		s.ofClass[class] = value
	}
	return value == noValue || value == s.ofClass[class]
}

// tellsApart reports whether a column that is the same throughout each class is so by more than
// chance: two of its values each have many nodes, or its name gives it away.
func tellsApart(nodesOfValue map[uint32]int, namedAfterLabel bool) bool {
	const many = 10
	values := 0
	for _, nodes := range nodesOfValue {
		if nodes >= many || namedAfterLabel {
			values++
		}
	}
	return values >= 2
}
