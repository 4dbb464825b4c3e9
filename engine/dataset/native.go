package dataset

import (
	"io"
	"os"

	"github.com/graphsiege/graphsiege/engine/graph"
)

func openNative(in *input) (*graph.File, error) {
	data, err := in.bytes()
	if err != nil {
		return nil, err
	}
	return graph.Open(data)
}

// readNative reads what [WriteNative] wrote, which needs no cleaning.
func readNative(in *input, _ Options) (*draft, error) {
	file, err := openNative(in)
	if err != nil {
		return nil, err
	}
	g, err := file.Graph()
	return &draft{built: g}, err
}

// WriteNative writes g in the format that workers map.
func WriteNative(w io.Writer, g *graph.Graph) error {
	_, err := io.Copy(w, g.Encode())
	return err
}

// Summarize returns the summary of what [ReadGraph] would. The native format stores that, so
// without options it reads and checks only the head of such a file.
func Summarize(path string, opts Options) (graph.Summary, Report, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() && opts.IsZero() {
		file, err := readFile(path, func(in *input) (*graph.File, error) {
			if !in.begins(graph.Magic) {
				return nil, nil
			}
			return openNative(in)
		})
		if err != nil {
			return graph.Summary{}, Report{}, err
		}
		if file != nil {
			return file.Summary, Report{}, nil
		}
	}
	g, report, err := ReadGraph(path, opts)
	if err != nil {
		return graph.Summary{}, Report{}, err
	}
	return g.Summary(), report, nil
}
