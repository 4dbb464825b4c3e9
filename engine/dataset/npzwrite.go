package dataset

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// WriteNPZ writes g in the layout that [ReadGraph] reads, without compression. Equal graphs give
// equal bytes. The layout has no place for ids, or for a class that no node has: read back, a
// node's id is its position in g.
func WriteNPZ(w io.Writer, g *graph.Graph) error {
	z := &archiveWriter{zip: zip.NewWriter(w), out: bufio.NewWriterSize(nil, chunkBytes)}
	z.writeAdjacency(g)
	z.writeFeatures(g.Features(), g.Nodes())
	z.writeLabels(g)
	if g.HasSplit() {
		for _, role := range roles {
			nodes := g.Split(0).Nodes(role)
			z.begin(splitKeys[role], "<i4", len(nodes))
			put(z, nodes...)
		}
	}
	if z.flush(); z.err != nil {
		return z.err
	}
	return z.zip.Close()
}

// An archiveWriter writes arrays one after another. After an error it keeps that and does nothing.
type archiveWriter struct {
	zip *zip.Writer
	out *bufio.Writer // of the present array
	err error
}

// begin starts an array, whose elements are then put.
func (z *archiveWriter) begin(key, descr string, dims ...int) {
	if z.flush(); z.err != nil {
		return
	}
	zipEpoch := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	var member io.Writer
	member, z.err = z.zip.CreateHeader(&zip.FileHeader{Name: key + ".npy", Method: zip.Store, Modified: zipEpoch})
	z.out.Reset(member)
	put(z, encodeHeader(descr, dims)...)
}

func put[N number](z *archiveWriter, elements ...N) {
	if z.err == nil {
		_, z.err = z.out.Write(view[byte](elements))
	}
}

func (z *archiveWriter) flush() {
	if z.err == nil {
		z.err = z.out.Flush()
	}
}

func (z *archiveWriter) writeAdjacency(g *graph.Graph) {
	starts := make([]int64, g.Nodes()+1)
	for v := range int32(g.Nodes()) {
		starts[v+1] = starts[v] + int64(g.Degree(v))
	}
	z.writeCSR(adjacencyKeys, g.Nodes(), starts, func(v int32) ([]int32, []float32) { return g.Neighbors(v), nil })
}

func (z *archiveWriter) writeFeatures(f *graph.Features, nodes int) {
	switch {
	case f.Dense():
		z.begin(denseFeaturesKey, "<f4", nodes, f.Columns)
		put(z, f.Values...)
	case f.Columns > 0:
		z.writeCSR(featureKeys, f.Columns, f.Starts, f.Row)
	}
}

// writeCSR writes a sparse matrix. A row without values is all ones.
func (z *archiveWriter) writeCSR(keys csrKeys, columns int, starts []int64, row func(int32) ([]int32, []float32)) {
	rows := len(starts) - 1
	z.begin(keys.shape, "<i8", 2)
	put(z, int64(rows), int64(columns))
	z.begin(keys.indptr, "<i8", len(starts))
	put(z, starts...)
	z.begin(keys.indices, "<i4", int(starts[rows]))
	longest := 0
	for r := range int32(rows) {
		indices, _ := row(r)
		put(z, indices...)
		longest = max(longest, len(indices))
	}
	z.begin(keys.data, "<f4", int(starts[rows]))
	filler := ones(longest)
	for r := range int32(rows) {
		indices, values := row(r)
		if values == nil {
			values = filler[:len(indices)]
		}
		put(z, values...)
	}
}

// writeLabels writes numbers if every class is named by one, as other programs expect, or else text.
func (z *archiveWriter) writeLabels(g *graph.Graph) {
	if len(g.Classes()) == 0 {
		return
	}
	descr, elements := numberLabels(g.Classes())
	if elements == nil {
		descr, elements = textLabels(g.Classes())
	}
	z.begin(labelsKey, descr, g.Nodes())
	for v := range int32(g.Nodes()) {
		put(z, elements[g.Label(v)-graph.NoLabel]...)
	}
}

// numberLabels returns the element for no label and then each class's, or nil if one is no number.
func numberLabels(classes []string) (descr string, elements [][]byte) {
	numbers := []int64{-1}
	for _, name := range classes {
		n, err := strconv.ParseInt(name, 10, 64)
		if err != nil || n < 0 || n > maxLabel || strconv.FormatInt(n, 10) != name {
			return "", nil
		}
		numbers = append(numbers, n)
	}
	return "<i8", slices.Collect(slices.Chunk(view[byte](numbers), 8))
}

// textLabels returns the element for no label and then each class's.
func textLabels(classes []string) (descr string, elements [][]byte) {
	width := 0
	for _, name := range classes {
		width = max(width, utf8.RuneCountInString(name))
	}
	for _, name := range append([]string{""}, classes...) {
		padded := make([]rune, width)
		copy(padded, []rune(name))
		elements = append(elements, view[byte](padded))
	}
	return fmt.Sprintf("<U%d", width), elements
}
