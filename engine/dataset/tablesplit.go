package dataset

import (
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/table"
)

var roleWords = map[string]graph.Role{
	"train": graph.Train, "training": graph.Train,
	"val": graph.Validation, "valid": graph.Validation, "validation": graph.Validation, "dev": graph.Validation,
	"test": graph.Test, "testing": graph.Test,
	"none": graph.Unused, "unused": graph.Unused,
}

// takeSplit reads a column of roles, or a mask for each.
func (n *nodeTable) takeSplit() error {
	split := make(graph.Split, n.data.Rows)
	for _, i := range n.with(asSplit) {
		k := n.keys[i]
		mask := slices.IndexFunc(maskNames[:], func(v vocabulary) bool { return v.has(k.name) })
		roleOf := func(cell string) (role graph.Role, known bool) {
			if mask < 0 {
				role, known = roleWords[strings.ToLower(cell)]
			} else if x, ok := table.ParseNumber(cell); ok && (x == 0 || x == 1) {
				role, known = graph.Role(mask*int(x)), true
			}
			return role, known || table.IsMissing(cell)
		}
		if err := k.refuse(func(cell string) bool { _, known := roleOf(cell); return !known },
			"%.40q in column %.40q is no part of a split, which has train, val and test, or masks of 0 and 1; %s", k.name, notNumbersFix); err != nil {
			return err
		}
		for row := range split {
			if role, _ := roleOf(k.Text(row)); role != graph.Unused {
				if split[row] != graph.Unused && split[row] != role {
					return k.errorAt(row, "the node is in two parts of the split")
				}
				split[row] = role
			}
		}
	}
	if slices.Max(split) != graph.Unused {
		n.nodes.Split = split
	}
	return nil
}
