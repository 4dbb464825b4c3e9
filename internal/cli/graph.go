package cli

import (
	"github.com/spf13/cobra"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

func graphCommand() *cobra.Command {
	return group("graph", "Describe, convert, generate and upload graphs",
		append(artifactCommands(spec.GraphArtifact), graphInfoCommand(), graphConvertCommand(), graphApplyCommand(), graphGenerateCommand(), graphUploadCommand())...)
}

// A graphCommandLine holds the flags of a command whose first argument is GRAPH.
type graphCommandLine struct {
	options dataset.Options
	cluster remote
	out     *output
}

func newGraphCommandLine(cmd *cobra.Command) *graphCommandLine {
	c := new(graphCommandLine)
	addGraphFlags(cmd.Flags(), &c.options)
	c.cluster.addFlags(cmd.Flags())
	c.out = newOutput(cmd)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { return c.cluster.check(cmd) }
	return c
}

func showGraph(out *output, summary graph.Summary, cleaned dataset.Report) error {
	return show(out, report.GraphSummary{Summary: summary, Cleaned: cleaned}, report.Graph)
}

func graphInfoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "info GRAPH",
		Short: "Describe a graph, how its files were read, and what was cleaned",
		Example: `  graphsiege graph info cora.npz
  graphsiege graph info edges.csv --nodes people.csv --label-column party`,
		Args: takes("GRAPH"),
	}
	c := newGraphCommandLine(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		summary, cleaned, err := c.cluster.summarize(cmd.Context(), args[0], c.options)
		if err != nil {
			return err
		}
		return showGraph(c.out, summary, cleaned)
	}
	return cmd
}

func graphConvertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert GRAPH --out FILE",
		Short: "Write a graph as .gsg, .npz or CSV",
		Example: `  graphsiege graph convert edges.csv --nodes people.csv --out people.gsg
  graphsiege graph convert cora.npz --largest-component --out cora_pyg.npz --layout pyg`,
		Args: takes("GRAPH"),
	}
	export := addExportFlags(cmd.Flags())
	c := newGraphCommandLine(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer export.Close()
		if err := export.open(graphFiles(args[0], c.options)...); err != nil {
			return err
		}
		g, cleaned, err := c.cluster.readGraph(cmd.Context(), args[0], c.options)
		if err != nil {
			return err
		}
		return export.write(c.out, g, cleaned)
	}
	return cmd
}

var defaultShape = generate.Shape{Nodes: 3000, Edges: 6000, Classes: 7, Features: 1000, Homophily: generate.DefaultHomophily}

func graphGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "generate --out FILE",
		Short:   "Make a seeded graph with power-law degrees, hubs, classes and features",
		Example: "  graphsiege graph generate --nodes 1000000 --edges 10000000 --classes 16 --features 32 --dense --out big.npz",
		Args:    takes(),
	}
	shape, flags := defaultShape, cmd.Flags()
	export := addExportFlags(flags)
	flags.IntVar(&shape.Nodes, "nodes", shape.Nodes, "number of nodes")
	flags.IntVar(&shape.Edges, "edges", -1, "number of undirected edges")
	flags.Lookup("edges").DefValue = "twice the nodes"
	flags.IntVar(&shape.Classes, "classes", shape.Classes, "number of classes")
	flags.IntVar(&shape.Features, "features", shape.Features, "number of features; 0 for none")
	flags.BoolVar(&shape.Dense, "dense", false, "make the features Gaussian instead of 0 or 1")
	flags.Float64Var(&shape.Homophily, "homophily", shape.Homophily, "share of the edges that stay inside a class")
	flags.Uint64Var(&shape.Seed, "seed", 0, "fixes the graph")
	out := newOutput(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		defer export.Close()
		if err := export.open(); err != nil {
			return err
		}
		if shape.Edges == -1 && !flags.Changed("edges") {
			shape.Edges = 2 * shape.Nodes
		}
		g, err := generate.Graph(shape)
		if err != nil {
			return err
		}
		return export.write(out, g, dataset.Report{})
	}
	return cmd
}
