package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
)

// A GraphSummary describes a graph as it was read.
type GraphSummary struct {
	graph.Summary
	Cleaned dataset.Report `json:"cleaned"`
}

// Graph writes a summary as tables.
func Graph(w io.Writer, s GraphSummary) error {
	split, homophily := "drawn by the seed", "unknown"
	if s.Split != nil {
		split = fmt.Sprintf("given: %s training, %s validation, %s test", Number(s.Split.Train), Number(s.Split.Validation), Number(s.Split.Test))
	}
	if s.Homophily != nil {
		homophily = fmt.Sprintf("%.3f of the edges stay inside a class", *s.Homophily)
	}
	rows := [][]string{
		{"nodes", Number(s.Nodes)},
		{"edges", Number(s.Edges)},
		{"features", Number(s.Features) + " (" + s.FeatureValues + ")"},
		{"classes", Number(s.Classes)},
		{"degree", fmt.Sprintf("median %s, mean %.1f, largest %s", Number(s.MedianDegree), 2*float64(s.Edges)/float64(s.Nodes), Number(s.MaxDegree))},
		{"isolated nodes", Number(s.Isolated)},
		{"unlabelled nodes", Number(s.Unlabelled)},
		{"homophily", homophily},
		{"split", split},
	}
	if len(s.Attributes) > 0 {
		rows = append(rows, []string{"attributes", strings.Join(s.Attributes, ", ")})
	}
	for _, table := range [][][]string{rows, s.degreeRows(), s.classRows()} {
		if err := writeRows(w, table); err != nil {
			return err
		}
	}
	if notes := s.Cleaned.Notes(); len(notes) > 0 {
		fmt.Fprintln(w)
		Notes(w, notes)
	}
	return nil
}

func (s *GraphSummary) degreeRows() [][]string {
	rows := [][]string{nil, {"DEGREE", "NODES", "SHARE"}}
	for _, r := range s.Degrees {
		name := Number(r.From)
		if r.To > r.From {
			name += "-" + Number(r.To)
		}
		if r.Nodes > 0 {
			rows = append(rows, s.shareRow(name, r.Nodes))
		}
	}
	return rows
}

func (s *GraphSummary) classRows() [][]string {
	if s.Classes == 0 {
		return nil
	}
	const mostShown = 50
	rows := [][]string{nil, {"CLASS", "NODES", "SHARE"}}
	for _, c := range s.ClassSizes[:min(len(s.ClassSizes), mostShown)] {
		rows = append(rows, s.shareRow(c.Class, c.Nodes))
	}
	if s.Classes > mostShown {
		rows = append(rows, []string{fmt.Sprintf("and %s more, which --json lists", Number(s.Classes-mostShown))})
	}
	return rows
}

func (s *GraphSummary) shareRow(name string, nodes int) []string {
	const fullBar = 40
	share := float64(nodes) / float64(s.Nodes)
	return []string{name, Number(nodes), strings.TrimRight(fmt.Sprintf("%5.1f%%  %s", 100*share, strings.Repeat("#", int(max(0, min(share, 1))*fullBar+0.5))), " ")}
}
