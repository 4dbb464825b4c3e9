package dataset

import (
	"fmt"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// A draft is a graph as far as its files have been read. Every reader returns one.
type draft struct {
	graph.Parts
	Report        // what the reader itself has cleaned or decided
	name   string // of the file or folder, for errors
	// undirected says that the format lists an edge once for both directions.
	undirected bool
	// splitChosen says that the reader took the split that Options.SplitIndex asks for.
	splitChosen bool
	// built stands in for Parts if the file needs no cleaning.
	built *graph.Graph
}

// finish builds the graph and applies the options.
func (d *draft) finish(opts Options) (*graph.Graph, Report, error) {
	g, err := d.build()
	if err == nil {
		g, err = opts.apply(g, &d.Report)
	}
	return g, d.Report, err
}

func (d *draft) build() (*graph.Graph, error) {
	if d.built != nil {
		return d.built, nil
	}
	g, cleaned, err := graph.Build(d.Parts)
	d.SelfLoops += cleaned.SelfLoops
	d.RepeatedEdges += cleaned.RepeatedEdges
	if !d.undirected {
		d.OneWayEdges += cleaned.OneWayEdges
	}
	return g, inFile(d.name, err)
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
