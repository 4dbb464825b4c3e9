package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/model"
)

func demoCommand() *cobra.Command {
	a := new(submission)
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Attack a GCN on a generated graph, and write a report; needs no file and no network",
		Args:  takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			fmt.Fprint(a.out.prose(), `This generates a graph shaped like a citation network, trains a GCN on it, and runs Nettack on a
cluster inside this process. A margin is the lead of a node's class: below zero, it is misclassified.
For a graph of your own: graphsiege attack FILE

`)
			return a.run(cmd.Context(), func(ctx context.Context) error {
				shape, recipe := defaultShape, model.Usual
				shape.Seed, recipe.Seed = a.spec.Seed, a.spec.Seed
				g, err := generate.Graph(shape)
				if err != nil {
					return err
				}
				trained, err := train(ctx, g, model.Architecture{}, recipe)
				if err == nil {
					a.graph, a.model = trained.Graph, trained.Model
				}
				return err
			})
		},
	}
	a.spec.Graph = "a generated graph"
	cmd.Flags().StringVar(&a.results.page, "report", "graphsiege-demo.html", "write the report to this .html `FILE`")
	cmd.Flags().Uint64Var(&a.spec.Seed, "seed", 0, "fixes the graph, the split and the choice of targets")
	a.out = newOutput(cmd)
	addWorkersFlag(cmd.Flags(), &a.embedded.workers)
	a.embedded.addHomeFlag(cmd.Flags())
	return cmd
}
