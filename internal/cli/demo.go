package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graphsiege/graphsiege/engine/generate"
)

func demoCommand() *cobra.Command {
	a := new(attack)
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Attack a generated graph; needs no file and no network",
		Args:  takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			fmt.Fprint(a.out.prose(), `This generates a graph shaped like a citation network, trains a surrogate on it, and runs Nettack
on a cluster inside this process. A margin is the lead of a node's class: below zero, it is misclassified.
For a graph of your own: graphsiege attack FILE

`)
			return a.run(cmd.Context(), func(context.Context) (err error) {
				shape := defaultShape
				shape.Seed = a.spec.Seed
				a.graph, err = generate.Graph(shape)
				return err
			})
		},
	}
	cmd.Flags().Uint64Var(&a.spec.Seed, "seed", 0, "fixes the graph, the split and the choice of targets")
	a.out = newOutput(cmd)
	addWorkersFlag(cmd.Flags(), &a.embedded.workers)
	a.embedded.addHomeFlag(cmd.Flags())
	return cmd
}
