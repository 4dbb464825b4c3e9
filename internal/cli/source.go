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
)

func addGraphFlags(flags *pflag.FlagSet, options *dataset.Options) {
	flags.BoolVar(&options.LargestComponent, "largest-component", false, "keep only the largest connected component; nodes keep their ids")
	flags.BoolVar(&options.Binarize, "binarize", false, "set every feature that is not zero to 1")
	flags.StringVar(&options.SplitFile, "split", "", "JSON `FILE` with idx_train, idx_val and idx_test, as positions in the cleaned graph")
}

// isUploaded reports whether an argument names an artifact on the cluster. A file comes first.
func (r *remote) isUploaded(argument string) bool {
	_, err := os.Stat(argument)
	return r.given() && errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(argument, `/\`)
}

// readGraph reads a file, or downloads an uploaded graph.
func (r *remote) readGraph(ctx context.Context, argument string, options dataset.Options) (*graph.Graph, dataset.Report, error) {
	if !r.isUploaded(argument) {
		return dataset.ReadGraph(argument, options)
	}
	c, err := r.connect()
	if err != nil {
		return nil, dataset.Report{}, err
	}
	defer c.Close()
	var data bytes.Buffer
	if err := c.Download(ctx, argument, &data); err != nil {
		return nil, dataset.Report{}, neitherFileNorUpload(err)
	}
	return dataset.DecodeGraph(data.Bytes(), options)
}

func neitherFileNorUpload(err error) error {
	if errors.Is(err, client.ErrNotFound) {
		return fmt.Errorf("%w on the cluster, and there is no such file", err)
	}
	return err
}
