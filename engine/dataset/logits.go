package dataset

import (
	"bufio"
	"io"
	"slices"
	"strconv"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nn"
	"github.com/graphsiege/graphsiege/engine/sheet"
)

// WriteLogits writes a row for each node as a .npy file of float32.
func WriteLogits(w io.Writer, _ *graph.Graph, logits nn.Matrix) error {
	_, err := w.Write(numpy.Encode(numpy.Shape{logits.Rows, logits.Columns}, logits.Values()))
	return err
}

// WritePredictions writes each node's id, predicted class and logits as CSV. If the graph has no
// classes, they are numbered.
func WritePredictions(w io.Writer, g *graph.Graph, logits nn.Matrix) error {
	classes := slices.Clone(g.Classes())
	line := []byte("id,prediction")
	for c := range logits.Columns {
		if c == len(classes) {
			classes = append(classes, strconv.Itoa(c))
		}
		line = sheet.AppendText(append(line, ','), "logit_"+classes[c])
	}
	out := bufio.NewWriter(w)
	_, _ = out.Write(append(line, '\n')) // Flush reports errors
	for v := range logits.Rows {
		row := logits.Row(v)
		line = sheet.AppendText(line[:0], g.ID(int32(v)))
		line = sheet.AppendText(append(line, ','), classes[slices.Index(row, slices.Max(row))])
		for _, z := range row {
			line = strconv.AppendFloat(append(line, ','), float64(z), 'g', -1, 32)
		}
		_, _ = out.Write(append(line, '\n'))
	}
	return out.Flush()
}
