package dataset

import (
	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/graph"
)

// readFeatureArray reads a .npy matrix or vector, or a matrix from scipy.sparse.save_npz. If the
// number of nodes is not known yet, its rows set it.
func (d *draft) readFeatureArray(in *input) error {
	z, err := openArchive(in)
	if err != nil {
		return err
	}
	if !z.HasMatrix("") {
		return z.Lacks("no matrix: features must be saved by numpy.save or scipy.sparse.save_npz")
	}
	return npzReader{draft: d, z: z}.readFeatureMatrix("")
}

func (r npzReader) readFeatures() error {
	if key, found := featureKeys.matrix(r.z); found {
		return r.readFeatureMatrix(key)
	}
	return nil
}

func (r npzReader) readFeatureMatrix(key string) error {
	stored, err := r.z.Matrix(key)
	if err != nil {
		return err
	}
	if err := r.matchRows(stored.Rows); err != nil {
		return numpy.UnderKey(stored.ShapeKey(), err)
	}
	read, sparse := stored.Read, r.z.Has(sparseMarkKey)
	if sparse {
		read = stored.ReadSparse
	}
	m, err := read()
	if err != nil {
		return err
	}
	if m.Full() && !sparse {
		r.Features = graph.Features{Columns: m.Columns, Values: m.Values}
	} else {
		r.Features = sparseFeatures(m)
	}
	return nil
}

func sparseFeatures(m numpy.Matrix) graph.Features {
	if m.Columns == 0 {
		return graph.Features{}
	}
	m.Canonicalize()
	return graph.Features{Columns: m.Columns, Starts: m.Starts, Indices: m.Indices, Values: m.Values}
}
