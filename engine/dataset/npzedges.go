package dataset

import (
	"fmt"
	"slices"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func (r npzReader) openAdjacency(key string) (*numpy.StoredMatrix, error) {
	m, err := r.z.Matrix(key)
	if err != nil {
		return nil, err
	}
	if m.Rows != m.Columns || m.Rows == 0 {
		return nil, numpy.UnderKey(m.ShapeKey(), fmt.Errorf("the adjacency matrix is %d by %d; it must be square and not empty", m.Rows, m.Columns))
	}
	return m, numpy.UnderKey(m.ShapeKey(), r.matchRows(m.Rows))
}

func (r npzReader) readAdjacency(stored *numpy.StoredMatrix) error {
	m, err := stored.ReadSparse()
	if err != nil {
		return err
	}
	if m.Values != nil {
		for _, weight := range m.Values {
			r.keepsEdge(float64(weight)) // it only counts here: Canonicalize drops the zeros
		}
		r.RepeatedEdges = m.Canonicalize()
	}
	r.Starts, r.Ends = m.Starts, m.Indices
	return nil
}

func (r npzReader) readNodeCount() error {
	if !r.z.Has(nodeCountKey) {
		return nil
	}
	return r.z.Read(nodeCountKey, func(a *numpy.Array) error {
		if a.Len != 1 {
			return a.BadShape("one element")
		}
		count, err := numpy.Indices[int32](a, spec.MaxNodes)
		if err != nil {
			return err
		}
		return r.matchRows(int(count[0]))
	})
}

func (r npzReader) readEdgeList(key string) error {
	r.undirected = key != edgeIndexKey // PyG lists both directions
	err := r.z.Read(key, func(a *numpy.Array) (err error) {
		largest := int32(spec.MaxNodes - 1)
		if r.Nodes != 0 {
			largest = int32(r.Nodes - 1)
		}
		if r.Arcs, err = readArcs(a, key == edgeIndexKey, largest); err != nil || r.Nodes != 0 {
			return err
		}
		if len(r.Arcs) == 0 {
			return r.matchRows(0)
		}
		return r.matchRows(int(slices.Max(r.Arcs)) + 1)
	})
	if err != nil {
		return err
	}
	return r.readEdgeWeights()
}

// readEdgeWeights drops the edges of weight 0.
func (r npzReader) readEdgeWeights() error {
	key, found := edgeWeightKeys.array(r.z)
	if !found {
		return nil
	}
	listed := r.Arcs
	r.Arcs = listed[:0]
	return r.z.Read(key, func(a *numpy.Array) error {
		if edges := len(listed) / 2; a.Len != edges {
			return a.BadShape("a weight for each of " + plural(edges, "edge"))
		}
		return a.ScanFinite(func(at int, weights []float64) error {
			for i, weight := range weights {
				if r.keepsEdge(weight) {
					r.Arcs = append(r.Arcs, listed[2*(at+i):][:2]...)
				}
			}
			return nil
		})
	})
}

// readArcs reads the shape (2, E) or (E, 2). For (2, 2), preferColumns says which is meant.
func readArcs(a *numpy.Array, preferColumns bool, largest int32) ([]int32, error) {
	if a.Len == 0 {
		return nil, nil
	}
	if len(a.Shape) != 2 || !slices.Contains(a.Shape, 2) {
		return nil, a.BadShape("two rows or two columns")
	}
	edgesAreColumns := a.Shape[0] == 2 && (preferColumns || a.Shape[1] != 2)
	secondRow, secondColumn := a.Cell(1)
	ends, err := numpy.Indices(a, largest)
	if sideBySide := edgesAreColumns && secondColumn == 0 || !edgesAreColumns && secondRow == 0; sideBySide || err != nil {
		return ends, err
	}
	arcs, edges := make([]int32, len(ends)), len(ends)/2
	for i := range edges {
		arcs[2*i], arcs[2*i+1] = ends[i], ends[edges+i]
	}
	return arcs, nil
}
