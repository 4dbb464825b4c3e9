package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graphsiege/graphsiege/engine/gfattack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

func attackCommand() *cobra.Command {
	a := new(submission)
	cmd := &cobra.Command{
		Use:   "attack GRAPH",
		Short: "Find the flips that break each target, by exact Nettack or another method",
		Long: `Find the flips that break each target, by exact Nettack or another method.

GRAPH is a file or folder in any format of docs/formats.md or, with --server, the name of an
uploaded graph. Without --server, the command starts a cluster of its own inside this process, with
no open port.`,
		Example: `  graphsiege attack cora.npz --largest-component
  graphsiege attack cora.npz --targets 12,40 --budget 5 --perturb both --json
  graphsiege attack cora.npz --model gcn.safetensors --report report.html
  graphsiege attack edges.csv --nodes people.csv --cumulative --out results.parquet
  graphsiege attack cora.npz --targets all --influencers 5 --server localhost:7433 --detach`,
		Args: takes("GRAPH"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.detach && a.saveSurrogate != "" {
				return spec.Invalidf("--save-surrogate does not apply with --detach; use 'graphsiege model download' later")
			}
			for _, path := range []string{a.results.results, a.results.page} {
				if path != "" && filepath.Clean(path) == filepath.Clean(a.saveSurrogate) {
					return spec.Invalidf("--save-surrogate names the same file as --out or --report")
				}
			}
			return a.runCommand(cmd, args[0])
		},
	}
	flags, s := cmd.Flags(), &a.spec
	flags.Var(choice{&s.Method, "M"}, "method", methodNames)
	a.source.addFlags(flags, "report this model's margins")
	a.addAttackFlags(flags)
	flags.StringVar(&s.TargetClass, "target-class", "", "try to have this `CLASS` predicted")
	flags.BoolVar(&s.UntilMisclassified, "until-misclassified", false, "stop at the flip that changes the prediction")
	flags.BoolVar(&s.Cumulative, "cumulative", false, "attack the targets in turn, each on the graph that the earlier ones left")
	flags.StringVar(&s.Surrogate, "surrogate", "", "weights of features x classes: a .npy `FILE`, or an uploaded name (default: train them)")
	flags.StringVar(&a.saveSurrogate, "save-surrogate", "", "write the surrogate's weights to this .npy `FILE`")
	flags.Var(choice{&s.Plan, "PLAN"}, "shard", "what to divide among workers: auto, candidates or targets")
	flags.BoolVar(&s.Exhaustive, "exhaustive", false, "scan every candidate instead of walking shortlists; the results are the same")
	a.addJobFlags(cmd)
	return cmd
}

var methodNames = fmt.Sprintf("nettack, nettack-in, rnd, fga, ig-fgsm, ig-jsma or gf-attack (up to %s nodes)", report.Number(gfattack.MaxNodes))

func auditCommand() *cobra.Command {
	audit := new(spec.Audit)
	a := &submission{spec: spec.Spec{Audit: audit}}
	cmd := &cobra.Command{
		Use:   "audit GRAPH",
		Short: "Measure how attacks carry over to trained models, by evasion and by poisoning",
		Long: `Measure how attacks carry over to trained models, by evasion and by poisoning.

For each split, every method attacks every target. Each victim is then trained on the clean graph
and on every attacked one, several times. The result is the share of targets that stay correct.`,
		Example: `  graphsiege audit cora.npz --largest-component --report audit.html
  graphsiege audit cora.npz --methods nettack,ig-jsma --victims gcn,gat --splits 5 --retrains 10
  graphsiege audit cora.npz --model state_dict.pt --split split.json`,
		Args: takes("GRAPH"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.runCommand(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.Var(choices[spec.Method, *spec.Method]{&audit.Methods, "M,.."}, "methods", "of "+methodNames+" (default nettack,nettack-in,fga,rnd)")
	flags.Var(choices[spec.Victim, *spec.Victim]{&audit.Victims, "V,.."}, "victims", "of gcn, sgc, sage, gat, or model for --model (default that, or else gcn)")
	flags.Var(positive{&audit.Splits}, "splits", "random splits, each with its own surrogate and targets (default 3)")
	flags.Var(positive{&audit.Retrains}, "retrains", "trainings of each victim on each graph (default 3)")
	a.source.addFlags(flags, "audit this model")
	a.addAttackFlags(flags)
	a.addJobFlags(cmd)
	return cmd
}

// addAttackFlags adds what describes the attack on one target.
func (a *submission) addAttackFlags(flags *pflag.FlagSet) {
	s := &a.spec
	flags.Var(notingFiles{&targetChoice{targets: &s.Targets}, &a.idFiles}, "targets", "ids with commas, @file, all, test, random:N, or paper (40 test nodes)")
	flags.Var(choice{&s.Budget, "B"}, "budget", "most flips for each target: a number, degree, or degree+N")
	flags.Var(choice{&s.Perturb, "WHAT"}, "perturb", "edges, features or both")
	flags.Var(positive{&s.Influencers}, "influencers", "leave the target alone, and attack through N of its neighbours")
	flags.Var(notingFiles{idList{&s.Attackers}, &a.idFiles}, "attackers", "attack through these nodes: ids with commas, or @file")
	flags.Var(notingFiles{idList{&s.Frozen}, &a.idFiles}, "frozen", "nodes that no flip may touch: ids with commas, or @file")
	flags.Var(choice{&s.Only, "HOW"}, "only", "allow only add, or only remove")
	flags.Var(share{&s.Knowledge}, "knowledge", "the attacker sees only this share of the nodes, nearest first, and trains its surrogate there")
	flags.Var(constraint{&s.DegreeTest}, "degree-test", "keep the degrees' power law, with threshold X (default 0.004, and off below 100 nodes)")
	flags.Var(constraint{&s.CooccurrenceTest}, "cooccurrence-test", "add only features that occur with the node's own, with threshold X (default 0.5)")
	flags.Uint64Var(&s.Seed, "seed", 0, "fixes the split, the training and the choice of targets")
}

// addJobFlags adds where the graph comes from, where the job runs, and where its results go.
func (a *submission) addJobFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	addGraphFlags(flags, &a.graphOptions)
	a.results.addFlags(flags)
	a.out = newOutput(cmd)
	addWorkersFlag(flags, &a.embedded.workers)
	a.embedded.addHomeFlag(flags)
	a.remote.addFlags(flags)
	flags.BoolVar(&a.detach, "detach", false, "print the job's id, and leave it running")
	flags.StringVar(&a.key, "idempotency-key", "", "the job's `ID`; repeating the command then attaches to the same job")
}

func (a *submission) runCommand(cmd *cobra.Command, graph string) error {
	a.spec.Graph, a.spec.Model = graph, a.source.argument
	if err := cmp.Or(a.remote.check(cmd), a.source.check(cmd), a.spec.Validate(), a.results.refuseIf(a.detach)); err != nil {
		return err
	}
	return a.run(cmd.Context(), a.readFiles)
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
