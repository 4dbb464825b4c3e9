package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// An npzReader fills a draft from an archive.
type npzReader struct {
	*draft
	z    *numpy.Archive
	opts Options
}

func openArchive(in *input) (*numpy.Archive, error) {
	file, err := in.random()
	if err != nil {
		return nil, err
	}
	return numpy.Open(file, in.raw.Size())
}

// readNPZ reads a graph in any of the layouts that npzkeys.go lists.
func readNPZ(in *input, opts Options) (*draft, error) {
	z, err := openArchive(in)
	if err != nil {
		return nil, err
	}
	r := npzReader{draft: new(draft), z: z, opts: opts}
	return r.draft, inTurn(r.readGraph, r.readNames, r.readSplit, r.remarkOnUnread)
}

func (r npzReader) readGraph() error {
	if key, found := adjacencyKeys.matrix(r.z); found {
		m, err := r.openAdjacency(key)
		if err != nil {
			return err
		}
		return concurrently(func() error { return r.readAdjacency(m) }, r.readFeatures, r.readLabels, r.readIDs)
	}
	if key, found := edgeListKeys.array(r.z); found {
		// The first of these that the file has sets the number of nodes.
		return inTurn(r.readNodeCount, r.readFeatures, r.readLabels, r.readIDs, func() error { return r.readEdgeList(key) })
	}
	return r.z.Lacks("no edges: a graph needs adj_data, adj_indices, adj_indptr and adj_shape, or adj_matrix, edge_index or edges")
}

// matchRows takes the rows of an array for the number of nodes, or holds them to it if it is known.
func (r npzReader) matchRows(rows int) error {
	switch {
	case r.Nodes != 0 && rows != r.Nodes:
		return fmt.Errorf("the array has %s, but the graph has %s", plural(rows, "row"), plural(r.Nodes, "node"))
	case r.Nodes != 0:
		return nil
	case rows < 1 || rows > spec.MaxNodes:
		return fmt.Errorf("the graph would have %d nodes; it must have 1 to %d", rows, spec.MaxNodes)
	}
	r.Nodes = rows
	const bytesPerNode = 8 // where its neighbours start
	return cmp.Or(checkClaimedNodes(int64(rows), r.z.Elements()), r.z.Reserve(rows, bytesPerNode))
}

func (r npzReader) readSplit() (err error) {
	if r.opts.SplitFile == "" {
		r.Split, err = readArchiveSplit(r.z, r.Nodes, r.opts.SplitIndex, &r.Report)
		r.splitChosen = r.Split != nil
	}
	return err
}

// remarkOnUnread names the arrays that the user may have meant as features or labels.
func (r npzReader) remarkOnUnread() error {
	const listed = 10
	var unread []string
	for _, key := range r.z.Keys() {
		if r.z.WasRead(key) || isRoleKey(key) || len(unread) == listed {
			continue
		}
		h, _ := r.z.Peek(key)
		if slices.Index(h.Shape, r.Nodes) == 0 || h.IsPickled() && r.Features.Columns == 0 && r.z.Holds(key) {
			unread = append(unread, fmt.Sprintf("%.40q", key))
		}
	}
	if len(unread) > 0 {
		r.remark("Did not read %s from the archive.", strings.Join(unread, ", "))
	}
	return nil
}

// inTurn runs the steps until one fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// concurrently runs the tasks and returns the error of the first listed that fails, so that a
// file with two faults always gets the same message.
func concurrently(tasks ...func() error) error {
	errs := make([]error, len(tasks))
	var running sync.WaitGroup
	for i, task := range tasks {
		running.Go(func() { errs[i] = task() })
	}
	running.Wait()
	return cmp.Or(errs...)
}
