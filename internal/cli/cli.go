// Package cli is the command line. It reads users' files, and does all else through the SDK.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/version"
)

// The exit codes.
const (
	exitFailure  = 1
	exitBadInput = 2
)

// Main runs the command line of this process, and returns its exit code.
func Main() int {
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills at once
	// A closed pipe becomes an error instead of a death, so that a run can clear up.
	signal.Ignore(syscall.SIGPIPE)
	return Run(ctx, os.Args[1:], os.Stdout, os.Stderr)
}

// Run runs a command line, and returns its exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	understood := false
	root := &cobra.Command{
		Use:   "graphsiege",
		Short: "Find how few edge or feature changes flip a graph neural network's predictions",
		Long: `Find how few edge or feature changes flip a graph neural network's predictions.

Every flag can be set by the environment: --data-dir is GRAPHSIEGE_DATA_DIR.
The exit code is 2 for bad usage or input, and 1 for any other failure.`,
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			understood = true
			return cmp.Or(refuseEmptyFlags(cmd.Flags()), flagsFromEnvironment(cmd.Flags()))
		},
	}
	root.AddCommand(
		demoCommand(), attackCommand(), auditCommand(), trainCommand(), predictCommand(), graphCommand(), modelCommand(), jobsCommand(), statusCommand(),
		serveCommand(), coordinatorCommand(), workerCommand(),
	)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := root.ExecuteContextC(context.WithValue(ctx, commandLineKey{}, append([]string{root.Name()}, args...)))
	switch {
	case err == nil:
		return 0
	case errors.Is(err, syscall.EPIPE): // the reader has all that it wanted
		return exitFailure
	case !understood:
		fmt.Fprintf(stderr, "graphsiege: %s\nSee '%s --help'.\n", strings.TrimSpace(err.Error()), cmd.CommandPath())
		return exitBadInput
	}
	for line := range strings.Lines(err.Error()) {
		fmt.Fprintln(stderr, "graphsiege:", report.Plain(strings.TrimSuffix(line, "\n")))
	}
	if errors.Is(err, spec.ErrInvalid) || errors.Is(err, spec.ErrNotFound) || errors.Is(err, spec.ErrConflict) {
		return exitBadInput
	}
	return exitFailure
}

type commandLineKey struct{}

// commandLine returns the arguments as the user gave them, for a report to repeat.
func commandLine(ctx context.Context) []string {
	args, _ := ctx.Value(commandLineKey{}).([]string)
	return args
}

// refuseEmptyFlags catches an unset shell variable, which would silently mean the default.
func refuseEmptyFlags(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(f *pflag.Flag) {
		if kind, value := f.Value.Type(), f.Value.String(); kind == "string" && value == "" || kind == "stringSlice" && value == "[]" {
			err = spec.Invalidf("--%s is empty", f.Name)
		}
	})
	return err
}

// flagsFromEnvironment sets the flags that the command line left out. They do not count as changed,
// so one environment can serve commands to which they do not all apply.
func flagsFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(f *pflag.Flag) {
		variable := "GRAPHSIEGE_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if value := os.Getenv(variable); value != "" && !f.Changed && f.Name != "version" && err == nil {
			if cause := f.Value.Set(value); cause != nil {
				err = spec.Invalidf("%s=%s: %w", variable, value, cause)
			}
		}
	})
	return err
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// takes requires one argument for each name.
func takes(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return fmt.Errorf("%s is missing", names[len(args)])
		case len(args) > len(names):
			return fmt.Errorf("unexpected argument %q", args[len(names)])
		default:
			return nil
		}
	}
}

// refuse reports the first of the flags that was given, since they do not apply.
func refuse(cmd *cobra.Command, why string, flags ...string) error {
	for _, name := range flags {
		if cmd.Flags().Changed(name) {
			return spec.Invalidf("--%s does not apply %s", name, why)
		}
	}
	return nil
}
