package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graphsiege/graphsiege/engine/spec"
)

func attackCommand() *cobra.Command {
	a := new(attack)
	cmd := &cobra.Command{
		Use:   "attack GRAPH",
		Short: "Find the flips that break each target, by exact Nettack",
		Long: `Find the flips that break each target, by exact Nettack.

GRAPH is a file or folder in any format of docs/formats.md or, with --server, the name of an
uploaded graph. Without --server, the command starts a cluster of its own inside this process, with
no open port.`,
		Example: `  graphsiege attack cora.npz --largest-component
  graphsiege attack cora.npz --targets 12,40 --budget 5 --perturb both --json
  graphsiege attack edges.csv --nodes people.csv --cumulative --out results.parquet
  graphsiege attack cora.npz --targets all --influencers 5 --server localhost:7433 --detach`,
		Args: takes("GRAPH"),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.spec.Graph = args[0]
			if err := cmp.Or(a.remote.check(cmd), a.spec.Validate(), a.results.refuseIf(a.detach)); err != nil {
				return err
			}
			if a.detach && a.saveSurrogate != "" {
				return spec.Invalidf("--save-surrogate does not apply with --detach; use 'graphsiege model download' later")
			}
			if a.results.given() && filepath.Clean(a.results.path) == filepath.Clean(a.saveSurrogate) {
				return spec.Invalidf("--out and --save-surrogate name the same file")
			}
			return a.run(cmd.Context(), a.readFiles)
		},
	}
	flags, s := cmd.Flags(), &a.spec
	flags.SortFlags = false
	flags.Var(notingFiles{&targetChoice{targets: &s.Targets}, &a.idFiles}, "targets", "ids with commas, @file, all, test, random:N, or paper (40 test nodes)")
	flags.Var(choice{&s.Budget, "B"}, "budget", "most flips for each target: a number, degree, or degree+N")
	flags.Var(choice{&s.Perturb, "WHAT"}, "perturb", "edges, features or both")
	flags.Var(positive{&s.Influencers}, "influencers", "leave the target alone, and attack through N of its neighbours")
	flags.Var(notingFiles{idList{&s.Attackers}, &a.idFiles}, "attackers", "attack through these nodes: ids with commas, or @file")
	flags.Var(notingFiles{idList{&s.Frozen}, &a.idFiles}, "frozen", "nodes that no flip may touch: ids with commas, or @file")
	flags.Var(choice{&s.Only, "HOW"}, "only", "allow only add, or only remove")
	flags.StringVar(&s.TargetClass, "target-class", "", "try to have this `CLASS` predicted")
	flags.BoolVar(&s.UntilMisclassified, "until-misclassified", false, "stop at the flip that changes the prediction")
	flags.BoolVar(&s.Cumulative, "cumulative", false, "attack the targets in turn, each on the graph that the earlier ones left")
	flags.Var(constraint{&s.DegreeTest}, "degree-test", "keep the degrees' power law, with threshold X (default 0.004, and off below 100 nodes)")
	flags.Var(constraint{&s.CooccurrenceTest}, "cooccurrence-test", "add only features that occur with the node's own, with threshold X (default 0.5)")
	flags.StringVar(&s.Surrogate, "surrogate", "", "weights of features x classes: a .npy `FILE`, or an uploaded name (default: train them)")
	flags.StringVar(&a.saveSurrogate, "save-surrogate", "", "write the surrogate's weights to this .npy `FILE`")
	flags.Uint64Var(&s.Seed, "seed", 0, "fixes the split, the training and the choice of targets")
	addGraphFlags(flags, &a.graphOptions)
	a.results.addFlag(flags)
	a.out = newOutput(cmd)
	flags.Var(choice{&s.Plan, "PLAN"}, "shard", "what to divide among workers: auto, candidates or targets")
	flags.BoolVar(&s.Exhaustive, "exhaustive", false, "scan every candidate instead of walking shortlists; the results are the same")
	addWorkersFlag(flags, &a.embedded.workers)
	a.embedded.addHomeFlag(flags)
	a.remote.addFlags(flags)
	flags.BoolVar(&a.detach, "detach", false, "print the job's id, and leave it running")
	flags.StringVar(&a.key, "idempotency-key", "", "the job's `ID`; repeating the command then attaches to the same job")
	return cmd
}

// notingFiles lists the paths that a flag reads as @file, so that no output replaces one.
type notingFiles struct {
	pflag.Value
	paths *[]string
}

func (n notingFiles) Set(text string) error {
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		*n.paths = append(*n.paths, path)
	}
	return n.Value.Set(text)
}
