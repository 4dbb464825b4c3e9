package dataset

import (
	"io"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// readNative reads what [graph.Graph.Encode] wrote, which needs no cleaning.
func readNative(file *io.SectionReader) (*graph.Graph, graph.Cleaning, error) {
	data := make([]byte, file.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, graph.Cleaning{}, err
	}
	g, err := graph.Decode(data)
	return g, graph.Cleaning{}, err
}
