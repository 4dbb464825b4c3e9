package dataset

import (
	"errors"
	"fmt"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// A draft is a graph as far as its files have been read. Every reader returns one.
type draft struct {
	graph.Parts
	Report        // what the reader itself has cleaned or decided
	name   string // of the file with the edges, for errors
	// built stands in for Parts if the file needs no cleaning.
	built *graph.Graph
	// listed holds the edges until some file says which nodes there are.
	listed *edgeList

	idColumn string // of the table that IDs come from

	undirected bool // the format lists an edge once for both directions
	matrix     bool // the ids only count the rows
	takesRows  bool // an array has been joined row by row
	reordered  bool // the nodes have left the order of their table

	// These record the options that have found a use.
	splitChosen, tookNodeFiles, tookLabels, tookNodeColumns, tookEdgeColumns bool
}

// countsPositions reports whether the file knows its nodes only by their order.
func (d *draft) countsPositions() bool { return d.listed == nil && (d.matrix || d.IDs == nil) }

// finish adds the files that the options name, builds the graph and applies the other options.
func (d *draft) finish(opts Options) (*graph.Graph, Report, error) {
	if !d.tookNodeFiles {
		if err := d.addNodeFiles(opts, tableStyle{}); err != nil {
			return nil, Report{}, err
		}
	}
	if err := d.refuseUnused(opts); err != nil {
		return nil, Report{}, inFile(d.name, err)
	}
	g, err := d.build()
	if err == nil {
		g, err = opts.apply(g, &d.Report)
	}
	return g, d.Report, err
}

func (d *draft) refuseUnused(opts Options) error {
	if d.tookLabels {
		opts.Label = ""
	}
	switch {
	case !d.tookNodeColumns && !(Options{NodeColumns: opts.NodeColumns}).IsZero():
		return errors.New("the flags for a node table's columns do not apply, as there is no such table; give one with --nodes")
	case !d.tookEdgeColumns && !(Options{EdgeColumns: opts.EdgeColumns}).IsZero():
		return errors.New("--edge-columns and --edge-header do not apply, as this is no edge list")
	case !d.splitChosen && opts.SplitIndex != 0 && opts.SplitFile == "":
		return errors.New("--split-index does not apply, as there are no splits to choose from")
	default:
		return nil
	}
}

func (d *draft) build() (*graph.Graph, error) {
	if d.built != nil {
		return d.built, nil
	}
	if d.listed != nil {
		if err := d.checkAlone(); err != nil {
			return nil, inFile(d.name, err)
		}
		d.Arcs, d.listed = d.listed.arcs(0), nil
	}
	g, cleaned, err := graph.Build(d.Parts)
	d.count(cleaned)
	return g, inFile(d.name, err)
}

func (d *draft) count(cleaned graph.Cleaning) {
	d.SelfLoops += cleaned.SelfLoops
	d.RepeatedEdges += cleaned.RepeatedEdges
	if !d.undirected {
		d.OneWayEdges += cleaned.OneWayEdges
	}
}

// checkClaimedNodes refuses a number of nodes that a file merely states, if it is out of all
// proportion to the entries that the file holds.
func checkClaimedNodes(nodes, entries int64) error {
	const allowance, perEntry = 1 << 22, 16
	if limit := allowance + perEntry*entries; nodes > limit {
		return fmt.Errorf("the file claims %d nodes, and the limit for its %d entries is %d", nodes, entries, limit)
	}
	return nil
}
