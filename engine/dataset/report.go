package dataset

import (
	"fmt"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// A Report says how a graph differs from its files. The cleaning is that of all the edges, before
// any node is dropped.
type Report struct {
	graph.Cleaning
	DroppedNodes int `json:"dropped_nodes"` // outside the largest component
	// Remarks are sentences about what the readers decided or left out.
	Remarks []string `json:"remarks,omitempty"`
}

func (r *Report) remark(format string, args ...any) {
	r.Remarks = append(r.Remarks, fmt.Sprintf(format, args...))
}

// Notes returns the remarks, and a short sentence for each count that is not zero.
func (r *Report) Notes() []string {
	notes := append([]string(nil), r.Remarks...)
	note := func(format string, count int, noun string) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf(format, plural(count, noun)))
		}
	}
	note("Made %s undirected.", r.OneWayEdges, "one-way edge")
	note("Dropped %s.", r.RepeatedEdges, "repeated edge")
	note("Dropped %s.", r.SelfLoops, "self loop")
	note("Dropped %s of weight 0.", r.ZeroWeightEdges, "edge")
	note("Set %s to 1.", r.WeightedEdges, "edge weight")
	note("Dropped %s outside the largest component.", r.DroppedNodes, "node")
	return notes
}

// keepsEdge counts what becomes of an edge of that weight, and reports whether it stays.
func (r *Report) keepsEdge(weight float64) bool {
	switch weight {
	case 0:
		r.ZeroWeightEdges++
	case 1:
	default:
		r.WeightedEdges++
	}
	return weight != 0
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
