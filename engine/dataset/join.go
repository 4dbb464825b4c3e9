package dataset

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
)

// This file joins a graph's edges with the files that describe its nodes.

func (d *draft) id(v int) string {
	if d.IDs == nil {
		return strconv.Itoa(v)
	}
	return d.IDs[v]
}

// finder returns a function that finds a node among so many, by its id. Nil ids are row numbers.
func finder(nodes int, ids []string) func(id string) (int32, bool) {
	find := func(id string) (int32, bool) {
		row, err := strconv.Atoi(id)
		return int32(row), err == nil && row >= 0 && row < nodes && (id[0] > '0' || id == "0")
	}
	if !graph.AreIndices(ids) {
		index := make(map[string]int32, nodes)
		for v, id := range ids {
			index[id] = int32(v)
		}
		find = func(id string) (int32, bool) {
			v, found := index[id]
			return v, found
		}
	}
	return func(id string) (int32, bool) {
		if v, found := find(id); found {
			return v, true
		}
		return find(asWhole(id))
	}
}

// adoptNodes makes the edges join the given nodes instead of d's own. Lacks ends the sentence for
// an edge whose node is not among them.
func (d *draft) adoptNodes(nodes int, ids []string, lacks string) error {
	find, place := finder(nodes, ids), make([]int32, d.Nodes)
	parallel.For(d.Nodes, 1<<14, func(lo, hi int) {
		for v := lo; v < hi; v++ {
			var found bool
			if place[v], found = find(d.id(v)); !found {
				place[v] = absent
			}
		}
	})
	arcs, err := d.arcsAmong(place, lacks)
	if err != nil {
		return err
	}
	renumber(arcs, place)
	d.Nodes, d.IDs, d.Arcs, d.Starts, d.Ends, d.listed = nodes, ids, arcs, nil, nil, nil
	return nil
}

const absent = -1

func renumber(arcs, place []int32) {
	parallel.For(len(arcs), 1<<16, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			arcs[i] = place[arcs[i]]
		}
	})
}

// arcsAmong returns the arcs, once it has made sure that no node will go missing.
func (d *draft) arcsAmong(place []int32, lacks string) ([]int32, error) {
	lost, e := slices.Index(place, absent), d.listed
	switch {
	case e == nil && lost >= 0:
		return nil, fmt.Errorf("the graph has node %.40q, %s", d.id(lost), lacks)
	case e == nil:
		return d.AllArcs(), nil
	case lost < 0:
		return e.arcs(0), nil
	}
	firstRow := 0
	if e.doubtful && place[e.Codes[0]] == absent && place[e.Codes[1]] == absent {
		d.remark("Read %.40q and %.40q as the header of the edge list.", e.Text(0), e.Text(1))
		firstRow = 1
	}
	for cell := 2 * firstRow; cell < len(e.Codes); cell++ {
		if place[e.Codes[cell]] == absent {
			return nil, e.errorAt(cell, "an edge names node %.40q, %s", e.Text(cell), lacks)
		}
	}
	return e.arcs(firstRow), nil
}

// addNodeFiles reads the files of nodes, features and labels that the options name.
func (d *draft) addNodeFiles(opts Options, style tableStyle) error {
	d.tookNodeFiles = true
	hasNodes := d.built != nil || d.tookNodeColumns
	switch {
	case opts.NodesFile != "" && (hasNodes || d.Features.Columns > 0 || d.Labels != nil):
		return inFile(d.name, errors.New("--nodes does not apply: the graph describes its nodes itself"))
	case opts.FeaturesFile != "" && (d.built != nil || d.Features.Columns > 0):
		return inFile(d.name, errors.New("--features does not apply: the graph describes its nodes itself"))
	}
	if opts.NodesFile != "" {
		style.featuresElsewhere = opts.FeaturesFile != ""
		if err := d.addNodeTable(opts, style); err != nil {
			return err
		}
	}
	if opts.FeaturesFile != "" {
		if err := d.addFeatures(opts.FeaturesFile); err != nil {
			return err
		}
	}
	if opts.LabelsFile == "" || d.tookLabels {
		return nil
	}
	if d.built != nil || d.Labels != nil {
		return inFile(d.name, errors.New("--labels does not apply: the graph describes its nodes itself"))
	}
	return d.addLabels(opts)
}

// nodesFor tells a table's style which nodes there are.
func (d *draft) nodesFor(style tableStyle) tableStyle {
	// A table whose columns have telling names asks nothing, and needs no index of a million ids.
	find := sync.OnceValue(func() func(string) (int32, bool) { return finder(d.Nodes, d.IDs) })
	style.nodes, style.isNode = d.Nodes, func(id string) bool {
		_, found := find()(id)
		return found
	}
	if d.listed != nil && d.listed.doubtful {
		style.nodes = max(style.nodes-2, 1) // two of them may be the header
	}
	return style
}

func (d *draft) addNodeTable(opts Options, style tableStyle) error {
	style = d.nodesFor(style)
	nodes, err := readFile(opts.NodesFile, func(in *input) (*draft, error) { return readNodeTable(in, opts, style) })
	if err != nil {
		return err
	}
	lacks := fmt.Sprintf("which %s does not list in its column of ids, %.40q", filepath.Base(opts.NodesFile), nodes.idColumn)
	if nodes.IDs == nil {
		if lacks = fmt.Sprintf("but %s has no column of ids and its rows count from 0 to %d; give --id-column", filepath.Base(opts.NodesFile), nodes.Nodes-1); d.countsPositions() {
			nodes.IDs = d.IDs
			if nodes.Nodes != d.Nodes {
				return inFile(opts.NodesFile, fmt.Errorf("the table has %d rows and no column of ids, but the graph has %d nodes", nodes.Nodes, d.Nodes))
			}
		}
	}
	return inFile(d.name, d.join(nodes, lacks))
}

// join gives d the nodes of another draft, which has no edges.
func (d *draft) join(nodes *draft, lacks string) error {
	if err := d.adoptNodes(nodes.Nodes, nodes.IDs, lacks); err != nil {
		return err
	}
	d.takeColumns(nodes)
	d.reordered, d.tookLabels, d.tookNodeColumns = nodes.reordered, nodes.tookLabels, true
	return nil
}

// takeColumns gives d whatever another draft knows of the same nodes.
func (d *draft) takeColumns(other *draft) {
	if other.Features.Columns > 0 {
		d.Features, d.FeatureNames = other.Features, other.FeatureNames
	}
	if other.Labels != nil {
		d.Labels, d.Classes = other.Labels, other.Classes
	}
	if other.Split != nil {
		d.Split = other.Split
	}
	d.Attributes, d.Remarks = append(d.Attributes, other.Attributes...), append(d.Remarks, other.Remarks...)
}

// orderByRowNumber sorts nodes whose ids are 0 to N−1 in some other order. Splits, matrices and
// exports count positions, and everyone takes those to be such ids.
func (d *draft) orderByRowNumber() error {
	find, place, rowOf := finder(d.Nodes, nil), make([]int32, len(d.IDs)), make([]int32, len(d.IDs))
	for row, id := range d.IDs {
		v, found := find(id)
		if !found || !isDigits(id) {
			return nil
		}
		place[row], rowOf[v] = v, int32(row)
	}
	if slices.IsSorted(place) {
		return nil
	}
	if d.takesRows {
		return errUnclearRows
	}
	d.PickNodes(rowOf)
	renumber(d.Arcs, place)
	d.reordered = true
	return nil
}
