package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// Verdicts writes the outcome of an audit.
func Verdicts(w io.Writer, verdicts []spec.Verdict) error {
	share := func(mean float64, i spec.Interval) string { return fmt.Sprintf("%.2f (%.2f-%.2f)", mean, i[0], i[1]) }
	rows := [][]string{{"METHOD", "VICTIM", "ACCURACY", "CLEAN", "EVASION", "CONTROL", "POISONING", "FLIPS", "BLOCKED"}}
	for _, v := range verdicts {
		accuracy := "-"
		if v.Tested() {
			accuracy = fmt.Sprintf("%.3f", v.Accuracy)
		}
		rows = append(rows, []string{
			v.Method.String(), string(v.Victim), accuracy,
			share(v.Clean, v.CleanInterval), share(v.Evasion, v.EvasionInterval), share(v.Control, v.ControlInterval), share(v.Poisoning, v.PoisoningInterval),
			fmt.Sprintf("%.1f", v.Flips), Number(v.Blocked) + " of " + Number(v.Attacks),
		})
	}
	legend := `The figures are the shares of targets that the victim still gets right, with 95% intervals: on the clean graph, on the
attacked graph with its weights fixed (evasion), and after training on that graph (poisoning). Lower means more vulnerable.
A blocked attack was cut short, and its target counts as it then stood. No survivor is proven robust.`
	if slices.ContainsFunc(verdicts, func(v spec.Verdict) bool { return v.Victim == spec.GivenModel }) {
		legend += "\nPoisoning trains the model's layers afresh, so compare it with the control: the same training on the clean graph."
	} else {
		control := slices.Index(rows[0], "CONTROL")
		for i := range rows {
			rows[i] = slices.Delete(rows[i], control, control+1)
		}
	}
	fmt.Fprintln(w)
	if err := writeRows(w, rows); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\n%s\n", legend)
	return err
}

// VerdictNotes returns what a reader of the verdicts must know beside their figures.
func VerdictNotes(verdicts []spec.Verdict) (notes []string) {
	for _, v := range verdicts {
		if v.Weak() && v.Method == verdicts[0].Method {
			notes = append(notes, fmt.Sprintf("The victim %s (%.3f) does little or no better than naming the most common class (%.3f), so its figures say little.", v.Victim, v.Accuracy, v.Majority))
		}
		if v.Noticeable > 0 && v.Victim == verdicts[0].Victim {
			notes = append(notes, fmt.Sprintf("%s of the %s attacks by %v fail the degree test, with a statistic of up to %.4f.", Number(v.Noticeable), Number(v.Attacks), v.Method, v.DegreeStatistic))
		}
	}
	return notes
}
