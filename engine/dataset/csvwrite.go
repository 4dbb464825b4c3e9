package dataset

import (
	"bufio"
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/sheet"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// maxCSVCells keeps a node table, which spells out every zero, below about 10 GB.
const maxCSVCells = 1 << 32

var roleNames = [...]string{graph.Unused: "", graph.Train: "train", graph.Validation: "val", graph.Test: "test"}

// NodeTablePath returns where the node table of an edge list lies: for g.csv, in g.nodes.csv.
func NodeTablePath(edgeList string) string {
	extension := filepath.Ext(edgeList)
	return strings.TrimSuffix(edgeList, extension) + ".nodes" + extension
}

// WriteEdgeList writes each edge of g once, as CSV.
func WriteEdgeList(w io.Writer, g *graph.Graph) error {
	out := bufio.NewWriterSize(w, 1<<20)
	row := []byte("source,target\n")
	_, err := out.Write(row)
	for u := int32(0); u < int32(g.Nodes()) && err == nil; u++ {
		row = append(appendID(row[:0], g, u), ',')
		for _, v := range g.Neighbors(u) {
			if v > u {
				_, err = out.Write(append(appendID(append(out.AvailableBuffer(), row...), g, v), '\n'))
			}
		}
	}
	return out.Flush()
}

// WriteNodeTable writes g's ids, labels, split, attributes and features as CSV.
func WriteNodeTable(w io.Writer, g *graph.Graph) error {
	features := g.Features()
	if cells := int64(g.Nodes()) * int64(features.Columns); cells > maxCSVCells {
		return spec.Invalidf("the features take %d cells, and the limit for CSV is %d; write .npz or .gsg", cells, int64(maxCSVCells))
	}
	columns := textColumns(g)
	row := []byte("id")
	for _, column := range columns {
		row = appendName(append(row, ','), column.name)
	}
	seen := map[string]bool{}
	for i := range features.Columns {
		name := cmp.Or(g.FeatureName(i), "x"+strconv.Itoa(i))
		if !isPlainName(name) || seen[name] {
			name = featurePrefix + name
		}
		row, seen[name] = appendName(append(row, ','), name), true
	}
	out := bufio.NewWriterSize(w, 1<<20)
	_, err := out.Write(append(row, '\n'))
	for v := int32(0); v < int32(g.Nodes()) && err == nil; v++ {
		row = appendID(row[:0], g, v)
		for _, column := range columns {
			row = appendName(append(row, ','), column.of(v))
		}
		row = append(appendFeatures(row, features, v), '\n')
		_, err = out.Write(row)
	}
	return out.Flush()
}

type textColumn struct {
	name string
	of   func(v int32) string
}

func textColumns(g *graph.Graph) (columns []textColumn) {
	if len(g.Classes()) > 0 {
		names := append([]string{""}, g.Classes()...)
		columns = append(columns, textColumn{"label", func(v int32) string { return names[g.Label(v)-graph.NoLabel] }})
	}
	if !readsBack(g.Classes()) {
		columns = append(columns, textColumn{classIndexColumn, func(v int32) string { return strconv.Itoa(int(g.Label(v))) }})
	}
	if g.HasSplit() {
		columns = append(columns, textColumn{"split", func(v int32) string { return roleNames[g.Split(0)[v]] }})
	}
	for i, name := range g.AttributeNames() {
		columns = append(columns, textColumn{attributePrefix + name, func(v int32) string { return g.Attribute(i, v) }})
	}
	return columns
}

// readsBack reports whether the classes follow from their names alone.
func readsBack(classes []string) bool {
	d := new(draft)
	return d.setLabels(nil, classes, Options{}) == nil && slices.Equal(d.Classes, classes) && !slices.ContainsFunc(classes, isFraction)
}

func appendID(dst []byte, g *graph.Graph, v int32) []byte {
	if g.Numbered() {
		return strconv.AppendInt(dst, int64(v), 10)
	}
	return appendName(dst, g.ID(v))
}

// appendName leaves out the quotes where no reader could need them.
func appendName(dst []byte, text string) []byte {
	needsQuotes := func(c rune) bool { return c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') }
	if strings.ContainsFunc(text, needsQuotes) {
		return sheet.AppendText(dst, text)
	}
	return append(dst, text...)
}

func appendFeatures(dst []byte, features *graph.Features, v int32) []byte {
	indices, values := features.Row(v)
	next := 0
	for column := range int32(features.Columns) {
		switch {
		case !features.Dense() && (next == len(indices) || indices[next] != column):
			dst = append(dst, ",0"...)
			continue
		case values == nil:
			dst = append(dst, ",1"...)
		default:
			dst = strconv.AppendFloat(append(dst, ','), float64(values[next]), 'g', -1, 32)
		}
		next++
	}
	return dst
}
