package cli

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func trainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train GRAPH --out MODEL.safetensors",
		Short: "Train a GCN, SGC, GraphSAGE or GAT",
		Example: `  graphsiege train cora.npz --largest-component --out gcn.safetensors
  graphsiege train edges.csv --nodes people.csv --arch gat --out gat.safetensors`,
		Args: takes("GRAPH"),
	}
	architecture, recipe, flags := model.Architecture{Kind: model.GCN}, model.Usual, cmd.Flags()
	path := flags.String("out", "", "the .safetensors `FILE` to write")
	flags.Var(word[model.Kind]{&architecture.Kind, "A"}, "arch", "gcn, sgc, sage or gat")
	flags.Var(positive{&architecture.Layers}, "layers", "number of layers (default 2)")
	flags.Var(positive{&architecture.Hops}, "hops", "of an SGC, which has one layer (default 2)")
	flags.Var(positive{&architecture.Hidden}, "hidden", "width between layers (default 16, or 8 for each head of a GAT)")
	flags.Var(positive{&architecture.Heads}, "heads", "of a GAT's hidden layers (default 8)")
	flags.Var(word[model.Activation]{&architecture.Activation, "F"}, "activation", "relu, elu, leaky_relu, tanh or none (default relu, and elu for GAT)")
	flags.BoolVar(&architecture.NormalizeFeatures, "normalize-features", false, "divide each node's features by the sum of their magnitudes")
	flags.IntVar(&recipe.Epochs, "epochs", recipe.Epochs, "steps of Adam; the one with the lowest validation loss is kept")
	flags.Float32Var(&recipe.Rate, "learning-rate", recipe.Rate, "of Adam")
	flags.Float32Var(&recipe.WeightDecay, "weight-decay", recipe.WeightDecay, "of Adam")
	flags.Float32Var(&recipe.Dropout, "dropout", recipe.Dropout, "share of the hidden values to leave out")
	flags.Uint64Var(&recipe.Seed, "seed", 0, "fixes the split, the first weights and the dropout")
	c := newGraphCommandLine(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !hasExtension(*path, ".safetensors") {
			return spec.Invalidf("--out must name a file that ends in .safetensors")
		}
		if architecture.Kind == model.SGC || architecture.Layers == 1 {
			if err := refuse(cmd, "to a model without a hidden layer", "dropout"); err != nil {
				return err
			}
		}
		if err := recipe.Validate(); err != nil {
			return err
		}
		file, err := createOutput(*path, graphFiles(args[0], c.options)...)
		if err != nil {
			return err
		}
		defer file.Close()
		g, cleaned, err := c.cluster.readGraph(cmd.Context(), args[0], c.options)
		if err != nil {
			return err
		}
		if err := needLabels(g, args[0]); err != nil {
			return err
		}
		trained, err := train(cmd.Context(), g, architecture, recipe)
		if err != nil {
			return err
		}
		if err := file.fill(func(w io.Writer) error {
			_, err := w.Write(modelfile.Encode(trained.Model))
			return err
		}); err != nil {
			return err
		}
		info := trained.Info()
		return showModel(c.out, info, slices.Concat(cleaned.Notes(), info.Warnings(), []string{"Wrote " + *path + "."}))
	}
	return cmd
}

// train returns a new model on g with the recipe's split.
func train(ctx context.Context, g *graph.Graph, architecture model.Architecture, recipe model.Recipe) (*model.Applied, error) {
	m, err := architecture.New(g)
	if err != nil {
		return nil, err
	}
	if g, err = g.WithSplit(g.Split(recipe.Seed)); err != nil {
		return nil, err
	}
	if m, err = m.Train(ctx, graph.NewOverlay(g), g.Split(recipe.Seed), recipe); ctx.Err() != nil {
		return nil, errors.New("interrupted")
	} else if err != nil {
		return nil, err
	}
	applied, err := m.Apply(g)
	if err != nil {
		return nil, err
	}
	return applied, applied.Check()
}
