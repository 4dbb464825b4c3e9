// Package dataset reads and writes users' files: graphs, splits and weights.
//
// A file's format is recognised by its content, and a folder's by the names in it. The readers are
// safe on any bytes: they run no pickle, and check what a header claims against the size of the
// file before they allocate. Their errors match [spec.ErrInvalid], and say on one line which file,
// which place and what is wrong. docs/formats.md describes the formats.
package dataset

import (
	"os"
	"regexp"
	"slices"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/graph"
)

// A format is one way to keep a graph in a file.
type format struct {
	recognises func(*input) bool
	read       func(*input, Options) (*draft, error)
}

const npyMagic = "\x93NUMPY"

// formats is tried in order.
var formats = []format{
	{magic(graph.Magic), readNative},
	{magic(numpy.ArchiveMagic), readNPZ},
	{opening(matrixMarketOpening), readMatrixMarket},
	{opening(xmlOpening), readGraphML},
	{opening(gmlOpening), readGML},
	{func(*input) bool { return true }, readEdgeList},
}

func magic(opening string) func(*input) bool {
	return func(in *input) bool { return in.begins(opening) }
}

func opening(pattern *regexp.Regexp) func(*input) bool {
	return func(in *input) bool { return pattern.Match(head(in.text(), 16<<10)) }
}

// ReadGraph reads a file or a folder, makes the graph undirected and simple, and reports what that
// took. A file in the native format stays mapped for as long as the process lives.
func ReadGraph(path string, opts Options) (*graph.Graph, Report, error) {
	d, err := readDraft(path, opts)
	if err != nil {
		return nil, Report{}, err
	}
	if beside := NodeTablePath(path); d.listed != nil && !d.tookNodeFiles && opts.NodesFile == "" && exists(beside) {
		opts.NodesFile = beside
		d.remark("Read the nodes from %s.", beside)
	}
	return d.finish(opts)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// DecodeGraph is [ReadGraph] for a file in memory. A graph in the native format shares that
// memory, which must outlive it.
func DecodeGraph(data []byte, opts Options) (*graph.Graph, Report, error) {
	d, err := decodeDraft(memoryInput(data), opts)
	if err != nil {
		return nil, Report{}, inFile("", err)
	}
	return d.finish(opts)
}

func readDraft(path string, opts Options) (*draft, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return readFolder(path, opts)
	}
	return readGraphFile(path, opts)
}

func readGraphFile(path string, opts Options) (*draft, error) {
	return readFile(path, func(in *input) (*draft, error) { return decodeDraft(in, opts) })
}

func decodeDraft(in *input, opts Options) (*draft, error) {
	i := slices.IndexFunc(formats, func(f format) bool { return f.recognises(in) })
	d, err := formats[i].read(in, opts)
	if err != nil {
		return nil, err
	}
	d.name = in.name
	return d, nil
}
