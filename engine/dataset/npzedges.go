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
	var edges edgeArray
	err := r.z.Read(key, func(a *numpy.Array) (err error) {
		largest := int32(spec.MaxNodes - 1)
		if r.Nodes != 0 {
			largest = int32(r.Nodes - 1)
		}
		if edges, err = readEdgeArray(a, key == edgeIndexKey, largest); err != nil || r.Nodes != 0 {
			return err
		}
		if len(edges.ends) == 0 {
			return r.matchRows(0)
		}
		return r.matchRows(int(slices.Max(edges.ends)) + 1)
	})
	if err != nil {
		return err
	}
	if edges.dropped, err = r.readEdgeWeights(edges.count()); err != nil {
		return err
	}
	r.Arcs, r.undirected = edges.all, key != edgeIndexKey // PyG lists both directions
	return nil
}

// readEdgeWeights marks the edges of weight 0. It returns nil if the file has no weights.
func (r npzReader) readEdgeWeights(edges int) (dropped []bool, err error) {
	key, found := edgeWeightKeys.array(r.z)
	if !found {
		return nil, nil
	}
	dropped = make([]bool, edges)
	return dropped, r.z.Read(key, func(a *numpy.Array) error {
		if a.Len != edges {
			return a.BadShape("a weight for each of " + plural(edges, "edge"))
		}
		return a.ScanFinite(func(at int, weights []float64) error {
			for i, weight := range weights {
				dropped[at+i] = !r.keepsEdge(weight)
			}
			return nil
		})
	})
}

// An edgeArray holds the ends of the edges in the order of the file.
type edgeArray struct {
	ends    []int32
	paired  bool   // an edge's ends are side by side; otherwise all the first ends come first
	dropped []bool // nil if no edge is
}

// readEdgeArray reads the shape (2, E) or (E, 2). For (2, 2), preferColumns says which is meant.
func readEdgeArray(a *numpy.Array, preferColumns bool, largest int32) (e edgeArray, err error) {
	if a.Len == 0 {
		return e, nil
	}
	if len(a.Shape) != 2 || !slices.Contains(a.Shape, 2) {
		return e, a.BadShape("two rows or two columns")
	}
	edgesAreColumns := a.Shape[0] == 2 && (preferColumns || a.Shape[1] != 2)
	secondRow, secondColumn := a.Cell(1)
	e.paired = edgesAreColumns && secondColumn == 0 || !edgesAreColumns && secondRow == 0
	e.ends, err = numpy.Indices(a, largest)
	return e, err
}

func (e edgeArray) count() int { return len(e.ends) / 2 }

func (e edgeArray) all(yield func(u, v int32) bool) {
	stride, second := 1, e.count()
	if e.paired {
		stride, second = 2, 1
	}
	for i := range e.count() {
		if (e.dropped == nil || !e.dropped[i]) && !yield(e.ends[i*stride], e.ends[i*stride+second]) {
			return
		}
	}
}
