package dataset

import (
	"math"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// withoutCopiesOfLabel drops the columns that follow from the label, such as its number, its name
// or its one-hot form. A model would read the answer there, and no flip of an edge would move it.
// Columns that the user has asked for stay.
func (n *nodeTable) withoutCopiesOfLabel(sources []source) []source {
	if n.nodes.Labels == nil {
		return sources
	}
	suspects := slices.DeleteFunc(slices.Clone(sources), func(s source) bool { return n.chosen[s.column] })
	// Each class's first row sets what the others must have.
	firstNumbers, firstRow := make([][]float32, len(n.nodes.Classes)), make([]int, len(n.nodes.Classes))
	sizes := make([]int, len(n.nodes.Classes))
	cell := func(s source, numbers []float32, row int) uint32 {
		if s.encoding != nil {
			return uint32(s.codes[row])
		}
		return math.Float32bits(numbers[s.number])
	}
	for row, numbers := range n.data.Numbers() {
		class := n.nodes.Labels[row]
		if class == graph.NoLabel {
			continue
		}
		if sizes[class]++; sizes[class] == 1 {
			firstNumbers[class], firstRow[class] = slices.Clone(numbers), row
		}
		suspects = slices.DeleteFunc(suspects, func(s source) bool {
			return cell(s, numbers, row) != cell(s, firstNumbers[class], firstRow[class])
		})
		if len(suspects) == 0 {
			return sources
		}
	}

	label := fold(n.Columns[n.with(asLabel)[0]].Name)
	var copies []string
	for _, s := range suspects {
		nodesOfValue := map[uint32]int{}
		for class, size := range sizes {
			if size > 0 {
				nodesOfValue[cell(s, firstNumbers[class], firstRow[class])] += size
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
