package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/resultfile"
)

func graphApplyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply GRAPH RESULTS --out FILE",
		Short: "Write a graph with the flips of an attack applied",
		Long: `Write a graph with the flips of an attack applied.

RESULTS is what attack wrote with --out or --json. Read GRAPH with the options that the attack had.`,
		Example: `  graphsiege graph apply cora.npz results.jsonl --largest-component --target 12 --out attacked.npz
  graphsiege graph apply cora.npz results.parquet --out adjacency.npz --layout scipy`,
		Args: takes("GRAPH", "RESULTS"),
	}
	target := cmd.Flags().String("target", "", "apply only the flips of the target with this `ID` (default: those of all, in order)")
	export := addExportFlags(cmd.Flags())
	c := newGraphCommandLine(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer export.Close()
		if err := export.open(append(graphFiles(args[0], c.options), args[1])...); err != nil {
			return err
		}
		results, err := os.Open(args[1])
		if err != nil {
			return spec.Invalidf("%w", err)
		}
		defer results.Close()
		g, cleaned, err := c.cluster.readGraph(cmd.Context(), args[0], c.options)
		if err != nil {
			return err
		}
		a := application{original: g, editor: graph.NewEditor(g)}
		if err := a.applyAll(results, *target); err != nil {
			return fmt.Errorf("%s: %w", args[1], err)
		}
		cleaned.Remarks = append(cleaned.Remarks, report.Applied(a.flips, a.targets))
		return export.write(c.out, a.editor.Graph(), cleaned)
	}
	return cmd
}

// An application is a graph with the flips of some results applied.
type application struct {
	original       *graph.Graph
	editor         *graph.Editor
	targets, flips int
}

// applyAll checks every result, and applies those of one target or, if that is "", of all.
func (a *application) applyAll(results io.Reader, target string) error {
	chosen, known := a.original.Find(target)
	err := resultfile.Read(results, func(attack resultfile.Attack) error {
		v, err := a.locate(attack)
		switch {
		case err != nil:
			return err
		case target == "":
			return a.apply(attack)
		case !known || v != chosen:
			return nil
		}
		if err = a.apply(attack); errors.Is(err, graph.ErrOtherGraph) {
			return fmt.Errorf("%w, or they are cumulative and build on the flips that --target leaves out", err)
		}
		return err
	})
	if err == nil && a.targets == 0 {
		return spec.Invalidf("no result has the target %.100q", target)
	}
	return err
}

// locate returns a result's target, if it fits the graph.
func (a *application) locate(attack resultfile.Attack) (int32, error) {
	v, found := a.original.Find(attack.Target)
	if !found {
		return 0, fmt.Errorf("target %.100q is not in the graph; %w", attack.Target, graph.ErrOtherGraph)
	}
	if degree := a.original.Degree(v); degree != attack.Degree {
		return 0, fmt.Errorf("target %.100q has degree %d here and %d in the graph; %w", attack.Target, attack.Degree, degree, graph.ErrOtherGraph)
	}
	return v, nil
}

func (a *application) apply(attack resultfile.Attack) error {
	for _, flip := range attack.Flips {
		if err := a.editor.Apply(flip); err != nil {
			return err
		}
	}
	a.targets, a.flips = a.targets+1, a.flips+len(attack.Flips)
	return nil
}
