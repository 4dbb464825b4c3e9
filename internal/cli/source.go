package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func addGraphFlags(flags *pflag.FlagSet, options *dataset.Options) {
	flags.SortFlags = false
	flags.BoolVar(&options.LargestComponent, "largest-component", false, "keep only the largest connected component; nodes keep their ids")
	flags.BoolVar(&options.Binarize, "binarize", false, "set every feature that is not zero to 1")
	flags.StringVar(&options.NodesFile, "nodes", "", "a `TABLE` of ids, features and labels, for a graph that has only edges")
	flags.StringVar(&options.FeaturesFile, "features", "", "a `FILE` of features: .npy, a sparse .npz, or JSON lists of feature ids")
	flags.StringVar(&options.LabelsFile, "labels", "", "a `FILE` of labels: a .npy vector, or a table of ids and labels")
	flags.StringVar(&options.ID, "id-column", "", "the node table's `COLUMN` of ids, by name or position from 1; none for row numbers")
	flags.StringVar(&options.Label, "label-column", "", "the node table's `COLUMN` of classes, or none")
	flags.StringSliceVar(&options.Features, "feature-columns", nil, "make features of only these `COLUMNS`, and keep the rest as attributes")
	flags.StringSliceVar(&options.Categories, "category-columns", nil, "make a feature of each value in these `COLUMNS`")
	flags.StringSliceVar(&options.Attributes, "attribute-columns", nil, "keep these `COLUMNS` as text, out of the features")
	flags.StringSliceVar(&options.Drop, "drop-columns", nil, "leave these `COLUMNS` out")
	flags.Var(optionalNumber{&options.MissingAs}, "missing-as", "the value of a feature whose cell is empty (default: that is an error)")
	flags.StringSliceVar(&options.Ends, "edge-columns", nil, "the edge list's two `COLUMNS` of nodes")
	flags.Var(choice{&options.Header, "on|off"}, "edge-header", "whether the edge list's first row names its columns")
	flags.StringSliceVar(&options.Classes, "classes", nil, "all the `CLASSES`, in the order of a model's outputs")
	flags.StringVar(&options.SplitFile, "split", "", "a `FILE` with the split, as JSON or .npz; it counts positions in the cleaned graph")
	flags.IntVar(&options.SplitIndex, "split-index", 0, "take split `N`, from 0, of a file or folder that has several")
	flags.StringVar(&options.AdjacencyFile, "adjacency", "", "a `FILE` with other edges for the same nodes; a matrix counts positions in the cleaned graph")
}

// workersCanApply reports whether a job's spec can carry all the options, so that an uploaded graph
// need not be fetched.
func workersCanApply(options dataset.Options) bool {
	options.LargestComponent, options.Binarize = false, false
	return options.IsZero()
}

// isUploaded reports whether an argument names an artifact on the cluster. A file comes first.
func (r *remote) isUploaded(argument string) bool {
	_, err := os.Stat(argument)
	return r.given() && errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(argument, `/\`)
}

// readGraph reads a file, or downloads an uploaded graph.
func (r *remote) readGraph(ctx context.Context, argument string, options dataset.Options) (*graph.Graph, dataset.Report, error) {
	if !r.isUploaded(argument) {
		return readGraphFile(ctx, argument, options)
	}
	data, err := r.download(ctx, argument)
	if err != nil {
		return nil, dataset.Report{}, err
	}
	return dataset.DecodeGraph(data, options)
}

func (r *remote) download(ctx context.Context, reference string) ([]byte, error) {
	c, err := r.connect()
	if err != nil {
		return nil, err
	}
	defer c.Close()
	var data bytes.Buffer
	err = c.Download(ctx, reference, &data)
	return data.Bytes(), neitherFileNorUpload(err)
}

func readGraphFile(ctx context.Context, path string, options dataset.Options) (*graph.Graph, dataset.Report, error) {
	return untilInterrupted(ctx, func() (*graph.Graph, dataset.Report, error) { return dataset.ReadGraph(path, options) })
}

// untilInterrupted abandons a read when ctx ends. A read changes nothing, and the process is about to exit.
func untilInterrupted[T any](ctx context.Context, read func() (T, dataset.Report, error)) (T, dataset.Report, error) {
	type outcome struct {
		value   T
		cleaned dataset.Report
		err     error
	}
	done := make(chan outcome, 1)
	go func() {
		value, cleaned, err := read()
		done <- outcome{value, cleaned, err}
	}()
	o := outcome{err: errors.New("interrupted")}
	select {
	case o = <-done:
	case <-ctx.Done():
	}
	return o.value, o.cleaned, o.err
}

// summarize is readGraph for a command that needs only the summary, which may be much quicker.
func (r *remote) summarize(ctx context.Context, argument string, options dataset.Options) (graph.Summary, dataset.Report, error) {
	if !r.isUploaded(argument) {
		return untilInterrupted(ctx, func() (graph.Summary, dataset.Report, error) { return dataset.Summarize(argument, options) })
	}
	g, cleaned, err := r.readGraph(ctx, argument, options)
	if err != nil {
		return graph.Summary{}, cleaned, err
	}
	return g.Summary(), cleaned, nil
}

func neitherFileNorUpload(err error) error {
	if errors.Is(err, client.ErrNotFound) {
		return fmt.Errorf("%w on the cluster, and there is no such file", err)
	}
	return err
}

func needLabels(g *graph.Graph, argument string) error {
	if len(g.Classes()) == 0 {
		return spec.Invalidf("%s: the graph has no labels; give a table of them with --nodes, and name their column with --label-column", argument)
	}
	return nil
}
