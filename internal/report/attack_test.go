package report_test

import (
	"os"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

func ExampleTally() {
	flips := []spec.Flip{{}, {}, {}}
	var tally report.Tally
	for _, r := range []spec.Result{
		{Status: spec.Broken, Flips: flips, FlipsToBreak: new(1)},
		{Status: spec.Broken, Flips: flips, FlipsToBreak: new(2)},
		{Status: spec.Survived, Flips: flips},
		{Status: spec.Survived},
		{Status: spec.Blocked, Stop: spec.StopConstrained},
		{Status: spec.AlreadyWrong, Flips: flips, FlipsToBreak: new(0)},
		{Status: spec.Undecided, Flips: flips, FlipsToBreak: new(1)},
	} {
		tally.Add(r)
	}
	tally.Write(os.Stdout)
	// Output:
	// Broke 2 of 5 targets classified correctly at first (40.0%), with 1.50 flips on average.
	// Survived, which does not prove them robust: 2.
	// Of those, never attacked, as the budget was 0 or no allowed flip helps: 1.
	// Blocked, as the constraints allow no flip: 1.
	// Already wrong, and not counted: 1.
	// Undecided, and not counted: 1.
}

func TestIDsCannotControlTheTerminal(t *testing.T) {
	const id = "a\x1b[2J\nb"
	var row strings.Builder
	if err := report.Result(&row, spec.Result{Target: id, Label: id, Flips: []spec.Flip{{Node: id, Other: id}}}); err != nil {
		t.Fatal(err)
	}
	if got := row.String(); strings.Count(got, `a\x1b[2J\nb`) != 3 || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q", got)
	}
}
