package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/resultfile"
)

// An output writes for people or, with --json, JSON Lines on stdout and all else on stderr.
type output struct {
	cmd  *cobra.Command
	json bool
}

func newOutput(cmd *cobra.Command) *output {
	out := &output{cmd: cmd}
	cmd.Flags().BoolVar(&out.json, "json", false, "print JSON Lines")
	return out
}

func (o *output) stdout() io.Writer { return o.cmd.OutOrStdout() }
func (o *output) stderr() io.Writer { return o.cmd.ErrOrStderr() }

// prose is where remarks for people go.
func (o *output) prose() io.Writer {
	if o.json {
		return o.stderr()
	}
	return o.stdout()
}

// show writes one value.
func show[T any](o *output, value T, forPeople func(io.Writer, T) error) error {
	if o.json {
		return resultfile.NewJSONEncoder(o.stdout()).Encode(value)
	}
	return forPeople(o.stdout(), value)
}

// showList is showAll for a list that is complete.
func showList[T any](o *output, list []T, forPeople func(io.Writer, []T) error) error {
	return showAll(o, func(yield func(T, error) bool) {
		for _, item := range list {
			if !yield(item, nil) {
				return
			}
		}
	}, forPeople)
}

// showAll writes a listing, as a line of JSON for each item or as one table.
func showAll[T any](o *output, items iter.Seq2[T, error], forPeople func(io.Writer, []T) error) error {
	var list []T
	for item, err := range items {
		if err == nil && o.json {
			err = resultfile.NewJSONEncoder(o.stdout()).Encode(item)
		} else {
			list = append(list, item)
		}
		if err != nil {
			return err
		}
	}
	if o.json {
		return nil
	}
	return forPeople(o.stdout(), list)
}

// An outputFile appears whole or not at all. It is opened before the work that fills it, so that a
// path that cannot be written costs no work.
type outputFile struct {
	*renameio.PendingFile
	path string
}

func createFile(path string) (*outputFile, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, spec.Invalidf("cannot write %s: it is not a regular file", path)
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // without the name of the temporary file
	}
	if err != nil {
		return nil, spec.Invalidf("cannot write %s: %w", path, err)
	}
	return &outputFile{PendingFile: pending, path: path}, nil
}

// createOutput is createFile for a path that must not be one of the inputs. An empty path gives nil.
func createOutput(path string, inputs ...string) (*outputFile, error) {
	if path == "" {
		return nil, nil
	}
	if err := refuseToReplace(path, inputs...); err != nil {
		return nil, err
	}
	return createFile(path)
}

func hasExtension(path, extension string) bool {
	return strings.EqualFold(filepath.Ext(path), extension)
}

// graphFiles lists the paths from which a graph may be read.
func graphFiles(argument string, options dataset.Options) []string {
	return append(options.Files(), argument, dataset.NodeTablePath(argument))
}

// refuseToReplace guards the inputs and, of one that is a folder, every file in it.
func refuseToReplace(path string, inputs ...string) error {
	for _, input := range inputs {
		if isSameFile(path, input) {
			return spec.Invalidf("cannot write %s: it is an input of this command", path)
		}
		if existsWithin(path, input) {
			return spec.Invalidf("cannot replace %s: it lies in %s, which is an input of this command", path, input)
		}
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func existsWithin(path, folder string) bool {
	path, err := filepath.Abs(path)
	if _, statErr := os.Stat(path); err != nil || statErr != nil {
		return false
	}
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if isSameFile(parent, folder) {
			return true
		}
	}
	return false
}

// fill writes the file and puts it in place.
func (f *outputFile) fill(write func(io.Writer) error) error {
	err := write(f)
	if err == nil {
		err = f.CloseAtomicallyReplace()
	}
	return f.explain(err)
}

func (f *outputFile) explain(err error) error {
	if err != nil {
		return fmt.Errorf("writing %s: %w", f.path, err)
	}
	return nil
}

// Close discards the file, unless it was filled or is nil.
func (f *outputFile) Close() error {
	if f == nil {
		return nil
	}
	return f.Cleanup()
}
