package report

import (
	"io"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A GraphSummary describes a graph as it was read.
type GraphSummary struct {
	spec.GraphInfo
	// FeatureValues is "none", "binary" or "real".
	FeatureValues string         `json:"feature_values"`
	MaxDegree     int            `json:"max_degree"`
	Isolated      int            `json:"isolated_nodes"`
	Unlabelled    int            `json:"unlabelled_nodes"`
	HasSplit      bool           `json:"has_split"`
	Cleaned       dataset.Report `json:"cleaned"`
}

// Summarize counts what g holds.
func Summarize(g *graph.Graph, cleaned dataset.Report) GraphSummary {
	s := GraphSummary{GraphInfo: g.Info(), FeatureValues: "real", HasSplit: g.HasSplit(), Cleaned: cleaned}
	if s.Features == 0 {
		s.FeatureValues = "none"
	} else if g.Features().Binary() {
		s.FeatureValues = "binary"
	}
	for v := range int32(g.Nodes()) {
		s.MaxDegree = max(s.MaxDegree, g.Degree(v))
		if g.Degree(v) == 0 {
			s.Isolated++
		}
		if g.Label(v) == graph.NoLabel {
			s.Unlabelled++
		}
	}
	return s
}

// Graph writes a summary as a table.
func Graph(w io.Writer, s GraphSummary) error {
	split := "drawn by the seed"
	if s.HasSplit {
		split = "given"
	}
	err := writeRows(w, [][]string{
		{"nodes", number(s.Nodes)},
		{"edges", number(s.Edges)},
		{"features", number(s.Features) + " (" + s.FeatureValues + ")"},
		{"classes", number(s.Classes)},
		{"largest degree", number(s.MaxDegree)},
		{"isolated nodes", number(s.Isolated)},
		{"unlabelled nodes", number(s.Unlabelled)},
		{"split", split},
	})
	Notes(w, s.Cleaned.Notes())
	return err
}
