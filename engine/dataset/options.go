package dataset

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// Options says how to read a graph, and what to do to it then. The zero Options reads a file as it
// is. Errors call an option by its flag.
type Options struct {
	// NodesFile, FeaturesFile and LabelsFile add to a graph that has only edges: a table of nodes,
	// a .npy matrix or JSON lists of feature ids, and a .npy vector or a table.
	NodesFile, FeaturesFile, LabelsFile string
	NodeColumns
	EdgeColumns

	// Classes puts the classes in this order. It may add some that no node has.
	Classes []string
	// LargestComponent keeps only the largest connected part. Its nodes keep their ids.
	LargestComponent bool
	// Binarize sets every feature that is not zero to 1.
	Binarize bool
	// SplitFile replaces the graph's own split. It counts positions among the nodes that
	// LargestComponent leaves.
	SplitFile string
	// SplitIndex chooses among the splits of a file or folder that has several, from 0.
	SplitIndex int
	// AdjacencyFile replaces the edges of the nodes that LargestComponent leaves.
	AdjacencyFile string
}

// NodeColumns says what the columns of a node table mean. A column is given by its name, in any
// letter case, or by its position from 1. What is left open is decided by names and content.
type NodeColumns struct {
	// ID and Label may be "none": ids are then row numbers, and nodes have no labels.
	ID, Label string
	// Features, if given, are the only columns to become features.
	Features []string
	// Categories become one feature for each value, even if their values are numbers.
	Categories []string
	// Attributes are kept as text, and Drop is not read.
	Attributes, Drop []string
	// MissingAs stands in for a number that is missing. If it is nil, that is an error.
	MissingAs *float64
}

// EdgeColumns says how to read an edge list.
type EdgeColumns struct {
	// Ends is empty, or gives the two columns that hold an edge's nodes.
	Ends []string
	// Header says whether the first row names the columns.
	Header spec.Switch
}

// Files lists the paths that the options name.
func (opts Options) Files() []string {
	paths := []string{opts.NodesFile, opts.FeaturesFile, opts.LabelsFile, opts.SplitFile, opts.AdjacencyFile}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// IsZero reports whether no option is set.
func (opts Options) IsZero() bool { return reflect.ValueOf(opts).IsZero() }

// apply does what the options ask of a graph that has been built.
func (opts Options) apply(g *graph.Graph, report *Report) (_ *graph.Graph, err error) {
	if len(opts.Classes) > 0 {
		if g, err = g.WithClasses(opts.Classes); err != nil {
			return nil, fmt.Errorf("--classes: %w", err)
		}
	}
	if opts.LargestComponent {
		nodes := g.Nodes()
		g = g.LargestComponent()
		report.DroppedNodes = nodes - g.Nodes()
	}
	if opts.Binarize {
		g = g.Binarized()
	}
	if opts.SplitFile != "" {
		if g, err = withSplitFile(g, opts, report); err != nil {
			return nil, err
		}
	}
	if opts.AdjacencyFile != "" {
		return withAdjacencyFile(g, opts, report)
	}
	return g, nil
}
