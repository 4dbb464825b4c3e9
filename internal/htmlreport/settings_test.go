package htmlreport

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func TestShellReadsTheCommandBack(t *testing.T) {
	args := slices.Concat(hostile, []string{"", "it's", "a b", "~", "*", "#", "!x", "last\n", "\xff\xfe", "\uFFFD", `\`, "--budget=degree+2"})
	command := report.ShellCommand(slices.Concat([]string{"printf", `%s\0`}, args))
	out, err := exec.Command(sharedtest.Program(t, "sh"), "-c", command).Output()
	check(t, err)
	wantEqual(t, "arguments", strings.Split(string(out), "\x00"), append(args, ""))
	wantEqual(t, "plain words", report.ShellCommand([]string{"graphsiege", "--budget", "degree+2", "a/b.csv"}), "graphsiege --budget degree+2 a/b.csv")
}

func TestLongListsAreAbridged(t *testing.T) {
	run, results := hostileAttack(t)
	wantOnPage(t, reportOf(run, results), `"n9",`, "… and 20 more")
	wantEqual(t, "the job's own list", run.Job.Spec.Targets.IDs, run.Graph.IDs())
}
