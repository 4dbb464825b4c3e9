package cli

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict GRAPH --model FILE",
		Short: "Run a model on a graph: show its accuracy, and write its logits",
		Example: `  graphsiege predict cora.npz --model gcn.safetensors --out logits.npy
  graphsiege predict cora.npz --model state_dict.pt --check-logits from_pytorch.npy`,
		Args: takes("GRAPH"),
	}
	var source modelSource
	source.addFlags(cmd.Flags(), "the model to run")
	path := cmd.Flags().String("out", "", "write this `FILE`: .npy with a row of logits for each node, or .csv with ids and predictions too")
	c := newGraphCommandLine(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		write := dataset.WriteLogits
		switch {
		case !source.given():
			return spec.Invalidf("--model is missing")
		case hasExtension(*path, ".csv"):
			write = dataset.WritePredictions
		case *path != "" && !hasExtension(*path, ".npy"):
			return spec.Invalidf("--out must name a file that ends in .npy or .csv")
		}
		file, err := createOutput(*path, append(graphFiles(args[0], c.options), source.files()...)...)
		if err != nil {
			return err
		}
		defer file.Close()
		g, cleaned, err := c.cluster.readGraph(cmd.Context(), args[0], c.options)
		if err != nil {
			return err
		}
		loaded, err := source.load(cmd.Context(), &c.cluster, g, c.options)
		if err != nil {
			return err
		}
		g, splitNotes, err := loaded.model.WithSplit(loaded.graph)
		if err != nil {
			return err
		}
		applied, err := loaded.model.Apply(g)
		if err != nil {
			return err
		}
		if err := applied.Check(); err != nil {
			return err
		}
		info := applied.Info()
		notes := slices.Concat(cleaned.Notes(), loaded.notes, splitNotes, info.Warnings())
		if file != nil {
			if err := file.fill(func(w io.Writer) error { return write(w, g, applied.Logits()) }); err != nil {
				return err
			}
			notes = append(notes, "Wrote "+*path+".")
		}
		return showModel(c.out, info, notes)
	}
	return cmd
}
