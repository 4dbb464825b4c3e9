package dataset

import (
	"io"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

const (
	// Dense features take twice the room in CSR, the only form that DeepRobust reads. A graph of
	// more nodes than this is too large for DeepRobust anyway.
	maxNodesForDenseCSR = 500_000
	// maxSpreadEntries bounds the dense matrix that sparse features may become: 8 GiB in NumPy.
	maxSpreadEntries = 1 << 31
)

// WriteNPZ writes g in DeepRobust's layout, from which [ReadGraph] gives the same graph back.
// Labels are indices into class_names. Equal graphs give equal bytes.
func WriteNPZ(w io.Writer, g *graph.Graph) error {
	z := npzWriter{numpy.NewWriter(w), g}
	z.adjacency("adj_")
	switch f := g.Features(); {
	case f.Dense() && g.Nodes() > maxNodesForDenseCSR:
		z.denseFeatures(denseFeaturesKey)
	case f.Columns > 0:
		z.CSR("attr_", g.Nodes(), f.Columns, sparseRows(f))
		if !f.Dense() && len(f.Values) == g.Nodes()*f.Columns {
			z.markFeaturesSparse()
		}
	}
	z.labels("labels")
	if g.HasSplit() {
		for _, role := range roles {
			nodes := g.Split(0).Nodes(role)
			numpy.Begin[int64](z.Writer, roleKeys[role][0], len(nodes))(appendWidened(nil, nodes)...)
		}
	}
	z.ids()
	z.names()
	return z.Close()
}

// WritePyG is [WriteNPZ] with the arrays of a PyTorch Geometric Data object. Its x is dense, so it
// refuses sparse features of more than 2³¹ rows times columns.
func WritePyG(w io.Writer, g *graph.Graph) error {
	f := g.Features()
	if !f.Dense() && int64(g.Nodes())*int64(f.Columns) > maxSpreadEntries {
		return spec.Invalidf("x would be a dense matrix of %d by %d, over the limit of %d entries; DeepRobust's layout keeps features sparse",
			g.Nodes(), f.Columns, int64(maxSpreadEntries))
	}
	z := npzWriter{numpy.NewWriter(w), g}
	numpy.Begin[int64](z.Writer, nodeCountKey)(int64(g.Nodes()))
	z.edgeIndex()
	switch {
	case f.Dense():
		z.denseFeatures("x")
	case f.Columns > 0:
		z.spreadFeatures("x")
	}
	z.labels("y")
	if g.HasSplit() {
		for _, role := range roles {
			writeEachNode(z, roleKeys[role][1], func(v int32) bool { return g.Split(0)[v] == role })
		}
	}
	z.ids()
	z.names()
	return z.Close()
}

// WriteSciPy writes g's adjacency matrix as scipy.sparse.save_npz does, and its ids beside it.
func WriteSciPy(w io.Writer, g *graph.Graph) error {
	z := npzWriter{numpy.NewWriter(w), g}
	z.Texts("format", func(int) string { return "csr" })
	z.adjacency("")
	z.ids()
	return z.Close()
}

// An npzWriter writes the parts of a graph. It leaves out those that the graph lacks.
type npzWriter struct {
	*numpy.Writer
	g *graph.Graph
}

func (z npzWriter) adjacency(prefix string) {
	z.CSR(prefix, z.g.Nodes(), z.g.Nodes(), func(v int32) ([]int32, []float32) { return z.g.Neighbors(v), nil })
}

func (z npzWriter) edgeIndex() {
	put := numpy.Begin[int64](z.Writer, edgeIndexKey, 2, 2*z.g.Edges())
	var ends []int64
	for v := range int32(z.g.Nodes()) {
		ends = ends[:0]
		for range z.g.Degree(v) {
			ends = append(ends, int64(v))
		}
		put(ends...)
	}
	for v := range int32(z.g.Nodes()) {
		ends = appendWidened(ends[:0], z.g.Neighbors(v))
		put(ends...)
	}
}

// appendWidened converts indices to int64, the only type that PyTorch takes everywhere.
func appendWidened(wide []int64, indices []int32) []int64 {
	for _, index := range indices {
		wide = append(wide, int64(index))
	}
	return wide
}

// sparseRows lists every column of a dense row, even for a zero, so that it is read back as dense.
func sparseRows(f *graph.Features) func(int32) ([]int32, []float32) {
	if !f.Dense() {
		return f.Row
	}
	columns := make([]int32, f.Columns)
	for i := range columns {
		columns[i] = int32(i)
	}
	return func(v int32) ([]int32, []float32) {
		_, values := f.Row(v)
		return columns, values
	}
}

func (z npzWriter) denseFeatures(key string) {
	f := z.g.Features()
	numpy.Begin[float32](z.Writer, key, z.g.Nodes(), f.Columns)(f.Values...)
}

// spreadFeatures writes sparse features as a dense matrix, a row at a time.
func (z npzWriter) spreadFeatures(key string) {
	f := z.g.Features()
	put, row := numpy.BeginDeflated[float32](z.Writer, key, z.g.Nodes(), f.Columns), make([]float32, f.Columns)
	for v := range int32(z.g.Nodes()) {
		clear(row)
		indices, values := f.Row(v)
		for i, column := range indices {
			if row[column] = 1; values != nil {
				row[column] = values[i]
			}
		}
		put(row...)
	}
	z.markFeaturesSparse()
}

func (z npzWriter) markFeaturesSparse() { numpy.Begin[bool](z.Writer, sparseMarkKey)(true) }

func (z npzWriter) labels(key string) {
	if classes := z.g.Classes(); len(classes) > 0 {
		writeEachNode(z, key, func(v int32) int64 { return int64(z.g.Label(v)) })
		z.Texts(classNamesKey, func(c int) string { return classes[c] }, len(classes))
	}
}

func (z npzWriter) ids() {
	if !z.g.Numbered() {
		z.Texts(nodeIDsKey, func(v int) string { return z.g.ID(int32(v)) }, z.g.Nodes())
	}
}

func (z npzWriter) names() {
	for column := range z.g.Features().Columns {
		if z.g.FeatureName(column) != "" {
			z.Texts(featureNamesKey, z.g.FeatureName, z.g.Features().Columns)
			break
		}
	}
	for i, name := range z.g.AttributeNames() {
		z.Texts(attributeKeyPrefix+name, func(v int) string { return z.g.Attribute(i, int32(v)) }, z.g.Nodes())
	}
}

func writeEachNode[E numpy.Element](z npzWriter, key string, of func(v int32) E) {
	elements := make([]E, z.g.Nodes())
	for v := range elements {
		elements[v] = of(int32(v))
	}
	numpy.Begin[E](z.Writer, key, len(elements))(elements...)
}
