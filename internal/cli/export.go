package cli

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

type graphWriter func(io.Writer, *graph.Graph) error

var npzLayouts = map[string]graphWriter{"deeprobust": dataset.WriteNPZ, "pyg": dataset.WritePyG, "scipy": dataset.WriteSciPy}

// An export is the file, or for CSV the two files, that a command writes a graph to.
type export struct {
	path, layout string
	parts        []exportPart
}

type exportPart struct {
	path  string
	write graphWriter
	file  *outputFile
}

func addExportFlags(flags *pflag.FlagSet) *export {
	e := new(export)
	flags.StringVar(&e.path, "out", "", "the `FILE` to write: .gsg, which opens fastest, .npz, or .csv, with the nodes beside it in .nodes.csv")
	flags.StringVar(&e.layout, "layout", "", "the `LAYOUT` of a .npz: deeprobust (default), pyg, or scipy, which has only the edges")
	return e
}

// open finds out whether the files can be written, before any work is done.
func (e *export) open(inputs ...string) (err error) {
	if e.parts, err = e.plan(); err != nil {
		return err
	}
	for i := range e.parts {
		part := &e.parts[i]
		if part.file, err = createOutput(part.path, inputs...); err != nil {
			return err
		}
	}
	return nil
}

func (e *export) plan() ([]exportPart, error) {
	switch extension := strings.ToLower(filepath.Ext(e.path)); {
	case !slices.Contains([]string{".gsg", ".npz", ".csv"}, extension):
		return nil, spec.Invalidf("--out must name a file that ends in .gsg, .npz or .csv")
	case extension == ".npz":
		write := npzLayouts[cmp.Or(strings.ToLower(e.layout), "deeprobust")]
		if write == nil {
			return nil, spec.Invalidf("--layout is %q; give deeprobust, pyg or scipy", e.layout)
		}
		return []exportPart{{path: e.path, write: write}}, nil
	case e.layout != "":
		return nil, spec.Invalidf("--layout does not apply to a %s file", extension)
	case extension == ".csv":
		return []exportPart{{path: dataset.NodeTablePath(e.path), write: dataset.WriteNodeTable}, {path: e.path, write: dataset.WriteEdgeList}}, nil
	default:
		return []exportPart{{path: e.path, write: dataset.WriteNative}}, nil
	}
}

// write puts the files in place once all are complete, and describes the graph.
func (e *export) write(out *output, g *graph.Graph, cleaned dataset.Report) error {
	for _, part := range e.parts {
		if err := part.write(part.file, g); err != nil {
			return part.file.explain(err)
		}
	}
	for _, part := range e.parts {
		if err := part.file.explain(part.file.CloseAtomicallyReplace()); err != nil {
			return err
		}
		cleaned.Remarks = append(cleaned.Remarks, "Wrote "+part.path+".")
	}
	return showGraph(out, g.Summary(), cleaned)
}

// Close discards the files, unless they were written.
func (e *export) Close() (err error) {
	for _, part := range e.parts {
		err = errors.Join(err, part.file.Close())
	}
	return err
}
