// Package dataset reads and writes users' files: graphs, splits and weights.
//
// A file's format is recognised by its content, never by its name. The readers are safe on any
// bytes: they run no pickle, and check what a header claims against the size of the file before
// they allocate. Their errors match [spec.ErrInvalid], and say on one line which file, which key
// and what is wrong. docs/formats.md describes the formats.
package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// Options says what to do to a graph once it is read. The zero Options does nothing.
type Options struct {
	// LargestComponent keeps only the largest connected part. Its nodes keep their ids.
	LargestComponent bool
	// Binarize sets every feature that is not zero to 1.
	Binarize bool
	// SplitFile is the path of a split in DeepRobust's JSON layout, to replace the graph's own.
	// It counts positions among the nodes that LargestComponent leaves.
	SplitFile string
}

// A format is one way to keep a graph in a file.
type format struct {
	name  string
	magic string // the bytes that open such a file
	read  func(file *io.SectionReader) (*graph.Graph, graph.Cleaning, error)
}

var formats = []format{
	{".npz", "PK", readNPZ},
	{".gsg", graph.Magic, readNative},
}

// ReadGraph reads a graph, makes it undirected and simple, and reports what that took.
func ReadGraph(path string, opts Options) (*graph.Graph, Report, error) {
	var cleaned graph.Cleaning
	g, err := readFile(path, func(file *io.SectionReader) (g *graph.Graph, err error) {
		g, cleaned, err = decodeGraph(file)
		return g, err
	})
	if err != nil {
		return nil, Report{}, err
	}
	return opts.apply(g, cleaned)
}

// DecodeGraph is [ReadGraph] for a file in memory. A graph in the native format shares that
// memory, which must outlive it.
func DecodeGraph(data []byte, opts Options) (g *graph.Graph, report Report, err error) {
	if bytes.HasPrefix(data, []byte(graph.Magic)) {
		g, err = graph.Decode(data)
	} else {
		g, report.Cleaning, err = decodeGraph(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	}
	if err != nil {
		return nil, Report{}, spec.Invalidf("%w", err)
	}
	return opts.apply(g, report.Cleaning)
}

func (opts Options) apply(g *graph.Graph, cleaned graph.Cleaning) (_ *graph.Graph, report Report, err error) {
	report.Cleaning = cleaned
	if opts.LargestComponent {
		nodes := g.Nodes()
		g = g.LargestComponent()
		report.DroppedNodes = nodes - g.Nodes()
	}
	if opts.Binarize {
		g = g.Binarized()
	}
	if opts.SplitFile != "" {
		if g, err = withSplitFile(g, opts.SplitFile); err != nil {
			return nil, Report{}, err
		}
	}
	return g, report, nil
}

func decodeGraph(file *io.SectionReader) (*graph.Graph, graph.Cleaning, error) {
	const longestMagic = 16
	head := make([]byte, longestMagic)
	n, err := file.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, graph.Cleaning{}, err
	}
	var known []string
	for _, f := range formats {
		if bytes.HasPrefix(head[:n], []byte(f.magic)) {
			return f.read(file)
		}
		known = append(known, f.name)
	}
	return nil, graph.Cleaning{}, fmt.Errorf("not a graph in a known format (%s): it begins with %q", strings.Join(known, ", "), head[:n])
}
