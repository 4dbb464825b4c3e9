package dataset_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
)

// files holds the content of a folder by path. What ends in .gz is compressed on the way.
type files map[string]string

func (f files) write(tb testing.TB) (dir string) {
	tb.Helper()
	dir = tb.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		if strings.HasSuffix(name, ".gz") {
			content = gzipped(content)
		}
		must(0, os.MkdirAll(filepath.Dir(path), 0o700))
		must(0, os.WriteFile(path, []byte(content), 0o600))
	}
	return dir
}

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte(content)))
	must(0, w.Close())
	return packed.String()
}

func saveText(tb testing.TB, text string) string {
	tb.Helper()
	return save(tb, []byte(text))
}

// edgesByID lists each edge once, such as "a-b b-c".
func edgesByID(g *graph.Graph) string {
	var edges []string
	for arc := range slices.Chunk(g.Arcs(), 2) {
		u, v := arc[0], arc[1]
		if u < v {
			edges = append(edges, g.ID(u)+"-"+g.ID(v))
		}
	}
	return strings.Join(edges, " ")
}

func ids(g *graph.Graph) string { return column(g, g.ID) }

func featureNames(g *graph.Graph) string {
	var names []string
	for i := range g.Features().Columns {
		names = append(names, g.FeatureName(i))
	}
	return strings.Join(names, " ")
}

func attributes(g *graph.Graph) string {
	var all []string
	for i, name := range g.AttributeNames() {
		all = append(all, name+": "+column(g, func(v int32) string { return g.Attribute(i, v) }))
	}
	return strings.Join(all, "; ")
}

func wantNote(t *testing.T, report dataset.Report, words string) {
	t.Helper()
	if notes := strings.Join(report.Notes(), " "); !strings.Contains(notes, words) {
		t.Errorf("notes = %q, want them to say %q", notes, words)
	}
}

// rows joins a line for each number below count.
func rows(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintln(&text, line(i))
	}
	return text.String()
}

func ring(nodes int) string {
	return rows(nodes, func(i int) string { return fmt.Sprintf("%d,%d", i, (i+1)%nodes) })
}
