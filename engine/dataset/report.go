package dataset

import (
	"fmt"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// A Report counts how a graph differs from its file. The cleaning is that of the whole file,
// before any node is dropped.
type Report struct {
	graph.Cleaning
	DroppedNodes int `json:"dropped_nodes"` // outside the largest component
}

// Notes returns a short sentence for each count that is not zero.
func (r Report) Notes() []string {
	var notes []string
	note := func(count int, format string) {
		switch {
		case count == 1:
			notes = append(notes, fmt.Sprintf(format, count, ""))
		case count > 1:
			notes = append(notes, fmt.Sprintf(format, count, "s"))
		}
	}
	note(r.OneWayEdges, "Made %d one-way edge%s undirected.")
	note(r.RepeatedEdges, "Dropped %d repeated edge%s.")
	note(r.SelfLoops, "Dropped %d self loop%s.")
	note(r.WeightedEdges, "Set %d edge weight%s to 1.")
	note(r.DroppedNodes, "Dropped %d node%s outside the largest component.")
	return notes
}
