package cli

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

func graphCommand() *cobra.Command {
	return group("graph", "Describe, generate and upload graphs",
		append(artifactCommands(spec.GraphArtifact), graphInfoCommand(), graphGenerateCommand(), graphUploadCommand())...)
}

func showGraph(out *output, g *graph.Graph, cleaned dataset.Report) error {
	return show(out, report.Summarize(g, cleaned), report.Graph)
}

func graphInfoCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "info GRAPH", Short: "Count what a graph holds, and what was cleaned", Args: takes("GRAPH")}
	var options dataset.Options
	var cluster remote
	addGraphFlags(cmd.Flags(), &options)
	cluster.addFlags(cmd.Flags())
	out := newOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cluster.check(cmd); err != nil {
			return err
		}
		g, cleaned, err := cluster.readGraph(cmd.Context(), args[0], options)
		if err != nil {
			return err
		}
		return showGraph(out, g, cleaned)
	}
	return cmd
}

var defaultShape = generate.Shape{Nodes: 3000, Edges: 6000, Classes: 7, Features: 1000, Homophily: generate.DefaultHomophily}

// graphWriters are the formats that a graph can be written in, by extension.
var graphWriters = map[string]func(io.Writer, *graph.Graph) error{
	".npz": dataset.WriteNPZ,
	".gsg": func(w io.Writer, g *graph.Graph) error {
		_, err := io.Copy(w, g.Encode())
		return err
	},
}

func graphGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "generate --out FILE",
		Short:   "Make a seeded graph with power-law degrees, hubs, classes and features",
		Example: "  graphsiege graph generate --nodes 1000000 --edges 10000000 --classes 16 --features 32 --dense --out big.npz",
		Args:    takes(),
	}
	shape, flags := defaultShape, cmd.Flags()
	path := flags.String("out", "", "the `FILE` to write: .npz, or .gsg, the cluster's own format")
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
		write := graphWriters[strings.ToLower(filepath.Ext(*path))]
		if write == nil {
			return spec.Invalidf("--out must name a file that ends in .npz or .gsg")
		}
		if shape.Edges == -1 && !flags.Changed("edges") {
			shape.Edges = 2 * shape.Nodes
		}
		file, err := createFile(*path)
		if err != nil {
			return err
		}
		defer file.Close()
		g, err := generate.Graph(shape)
		if err != nil {
			return err
		}
		if err := file.fill(func(w io.Writer) error { return write(w, g) }); err != nil {
			return err
		}
		return showGraph(out, g, dataset.Report{})
	}
	return cmd
}
