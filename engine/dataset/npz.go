package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

const (
	denseFeaturesKey = "attr_matrix"
	labelsKey        = "labels"
)

// readNPZ reads the layout of the Nettack authors' data sets, which DeepRobust shares.
func readNPZ(in *input, _ Options) (*draft, error) {
	file, err := in.random()
	if err != nil {
		return nil, err
	}
	z, err := openArchive(file)
	if err != nil {
		return nil, err
	}
	d := new(draft)
	d.Parts, d.Cleaning, err = readParts(z)
	return d, err
}

// readParts also counts the cleaning that it took to be rid of the edges' weights.
func readParts(z *archive) (p graph.Parts, cleaned graph.Cleaning, err error) {
	edges, err := readAdjacencyShape(z)
	if err != nil {
		return p, cleaned, err
	}
	p.Nodes = edges.rows
	err = concurrently(
		func() error { return edges.readEntries(z, adjacencyKeys) },
		func() (err error) {
			p.Features, err = readFeatures(z, p.Nodes)
			return err
		},
		func() (err error) {
			p.Labels, p.Classes, err = readLabels(z, p.Nodes)
			return err
		},
	)
	if err != nil {
		return p, cleaned, err
	}
	if edges.values != nil {
		for _, weight := range edges.values {
			if weight != 0 && weight != 1 {
				cleaned.WeightedEdges++
			}
		}
		cleaned.RepeatedEdges = edges.canonicalize()
	}
	p.Starts, p.Ends = edges.starts, edges.indices
	// Only now is the number of nodes known to be true, and safe to allocate.
	p.Split, err = readSplit(z, p.Nodes)
	return p, cleaned, err
}

func readAdjacencyShape(z *archive) (csr, error) {
	if err := z.require("a graph", adjacencyKeys.list()...); err != nil {
		return csr{}, err
	}
	m, err := readShape(z, adjacencyKeys)
	if err == nil && (m.rows != m.columns || m.rows == 0) {
		err = fmt.Errorf("%s: the adjacency matrix is %d by %d; it must be square and not empty", adjacencyKeys.shape, m.rows, m.columns)
	}
	return m, err
}

func readFeatures(z *archive, nodes int) (f graph.Features, err error) {
	switch {
	case slices.ContainsFunc(featureKeys.list(), z.has):
		f, err = readSparseFeatures(z, nodes)
	case z.has(denseFeaturesKey):
		err = z.read(denseFeaturesKey, func(a *array) (err error) {
			f, err = readDenseFeatures(a, nodes)
			return err
		})
	}
	return f, err
}

func readSparseFeatures(z *archive, nodes int) (graph.Features, error) {
	if err := z.require("a sparse feature matrix", featureKeys.list()...); err != nil {
		return graph.Features{}, err
	}
	m, err := readShape(z, featureKeys)
	if err != nil {
		return graph.Features{}, err
	}
	if m.rows != nodes {
		return graph.Features{}, fmt.Errorf("%s: the features have %d rows, but the graph has %d nodes", featureKeys.shape, m.rows, nodes)
	}
	if err := m.readEntries(z, featureKeys); err != nil || m.columns == 0 {
		return graph.Features{}, err
	}
	m.canonicalize()
	return graph.Features{Columns: m.columns, Starts: m.starts, Indices: m.indices, Values: m.values}, nil
}

func readDenseFeatures(a *array, nodes int) (graph.Features, error) {
	if len(a.shape) != 2 || a.shape[0] != nodes || a.shape[1] > spec.MaxFeatures {
		return graph.Features{}, fmt.Errorf("the array has shape %.80v; it must be a matrix with a row for each of %d nodes", a.shape, nodes)
	}
	values := make([]float32, a.len)
	var narrowed []float32
	err := a.scan(func(at int, chunk []float64) error {
		narrowed = slices.Grow(narrowed[:0], len(chunk))[:len(chunk)]
		err := a.narrow(narrowed, at, chunk)
		place(values, a, at, narrowed)
		return err
	})
	return graph.Features{Columns: a.shape[1], Values: values}, err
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
