package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/graphsiege/graphsiege/engine/spec"
)

func describeGraph(g spec.GraphInfo) string {
	return strings.Join([]string{
		Count(g.Nodes, "node", "nodes"), Count(g.Edges, "edge", "edges"), Count(g.Features, "feature", "features"), Count(g.Classes, "class", "classes"),
	}, ", ")
}

// Overview writes what a reader must know before the results.
func Overview(w io.Writer, o spec.Overview) {
	fmt.Fprintf(w, "Graph: %s.\n", describeGraph(o.Graph))
	fmt.Fprintf(w, "Surrogate: %s.\n", accuracy(o.Accuracy, false))
	if o.Model != nil {
		Model(w, *o.Model)
	}
	if a := o.Audit; a != nil {
		fmt.Fprintf(w, "Audit: %s, each a training: %s x %s x %s x %s, for every target.\n", Count(o.Targets, "trial", "trials"),
			Count(len(a.Methods), "method", "methods"), Count(len(a.Victims), "victim", "victims"), Count(a.Splits, "split", "splits"), Count(a.Retrains, "retraining", "retrainings"))
	}
	Notes(w, o.Notes)
	if o.Model != nil && o.Audit == nil {
		fmt.Fprintln(w, "The margins are the model's, with its weights fixed.")
	}
}

// Model writes a model's layers and its clean accuracy.
func Model(w io.Writer, m spec.ModelInfo) {
	fmt.Fprintf(w, "Model: %s; %s.\n", m.Layers, accuracy(m.Accuracy, m.AllNodes))
}

func accuracy(a spec.Accuracy, allNodes bool) string {
	switch nodes := Count(a.Nodes, "node", "nodes"); {
	case a.Nodes == 0:
		return "accuracy unknown, as there is no labelled test node"
	case allNodes:
		return fmt.Sprintf("accuracy %.3f on all %s with a label, as its split is unknown (most common class: %.3f)", a.Correct, nodes, a.Majority)
	default:
		return fmt.Sprintf("test accuracy %.3f on %s (most common class: %.3f)", a.Correct, nodes, a.Majority)
	}
}

// Rows have fixed widths, so that each can be written as it arrives.
const rowFormat = "%-10s %-8s %7s %8s %8s  %-13s %8s  %s\n"

// ResultHeader writes the head of the table of results.
func ResultHeader(w io.Writer) {
	fmt.Fprintf(w, "\n"+rowFormat, "TARGET", "LABEL", "DEGREE", "MARGIN", "AFTER", "STATUS", "TO BREAK", "FLIPS")
}

// Result writes a row of the table of results.
func Result(w io.Writer, r spec.Result) error {
	toBreak, shown := "-", r.Flips
	if r.FlipsToBreak != nil {
		toBreak = strconv.Itoa(*r.FlipsToBreak)
	}
	if r.Status == spec.Broken {
		shown = r.Flips[:*r.FlipsToBreak]
	}
	const mostShown = 6
	var words []string
	for _, f := range shown[:min(len(shown), mostShown)] {
		words = append(words, Shorthand(f, r.Target))
	}
	if hidden := len(r.Flips) - len(words); hidden > 0 {
		words = append(words, fmt.Sprintf("(%d more)", hidden))
	}
	if r.Stop != spec.StopBudget && r.Stop != spec.StopMisclassified {
		words = append(words, "["+r.Stop.String()+"]")
	}
	_, err := fmt.Fprintf(w, rowFormat, Plain(r.Target), Plain(r.Label), strconv.Itoa(r.Degree),
		fmt.Sprintf("%+.3f", r.MarginBefore), fmt.Sprintf("%+.3f", r.MarginAfter), r.Status, toBreak, Plain(strings.Join(words, " ")))
	return err
}

// Shorthand returns a flip of an attack on target as [Legend] explains it.
func Shorthand(f spec.Flip, target string) string {
	word := "-"
	if f.Kind.Adds() {
		word = "+"
	}
	if f.Node != target {
		word = f.Node + ":" + word
	}
	if f.Feature == nil {
		return word + f.Other
	}
	return word + "[" + cmp.Or(f.FeatureName, strconv.Itoa(*f.Feature)) + "]"
}

// Legend explains the table's last column.
const Legend = "+v adds an edge to node v and -v removes it; +[i] and -[i] flip feature i; a: marks another attacker. --json lists every flip."

// Applied says how much of an attack went into a graph.
func Applied(flips, targets int) string {
	return fmt.Sprintf("Applied %s of %s.", Count(flips, "flip", "flips"), Count(targets, "target", "targets"))
}

// A Tally sums results up, in constant memory. The zero Tally is empty.
type Tally struct {
	byStatus     [spec.Undecided + 1]int
	blockedBy    [spec.StopNoSurrogate + 1]int
	flipsToBreak int
	untouched    int // survivors that got no flip
}

// Add counts a result.
func (t *Tally) Add(r spec.Result) {
	t.byStatus[r.Status]++
	if r.Status == spec.Broken {
		t.flipsToBreak += *r.FlipsToBreak
	}
	if r.Status == spec.Blocked {
		t.blockedBy[r.Stop]++
	}
	if r.Status == spec.Survived && len(r.Flips) == 0 {
		t.untouched++
	}
}

// Write writes the summary. The success rate counts only targets that were right at first.
func (t *Tally) Write(w io.Writer) {
	broken, survived, blocked := t.byStatus[spec.Broken], t.byStatus[spec.Survived], t.byStatus[spec.Blocked]
	if right := broken + survived + blocked; right == 0 {
		fmt.Fprintln(w, "No target was classified correctly at first.")
	} else {
		fmt.Fprintf(w, "Broke %s of %s classified correctly at first (%.1f%%)", Number(broken), Count(right, "target", "targets"), 100*float64(broken)/float64(right))
		if broken > 0 {
			fmt.Fprintf(w, ", with %.2f flips on average", float64(t.flipsToBreak)/float64(broken))
		}
		fmt.Fprintln(w, ".")
	}
	for _, line := range []struct {
		count int
		text  string
	}{
		{survived, "Survived, which does not prove them robust"},
		{t.untouched, "Of those, never attacked, as the budget was 0 or no allowed flip helps"},
		{t.blockedBy[spec.StopConstrained], "Blocked, as the constraints allow no flip"},
		{t.blockedBy[spec.StopNoAttackers], "Blocked, for want of attackers"},
		{t.blockedBy[spec.StopNoSurrogate], "Blocked, as the attacker sees too few training labels"},
		{t.byStatus[spec.AlreadyWrong], "Already wrong, and not counted"},
		{t.byStatus[spec.Undecided], "Undecided, and not counted"},
	} {
		if line.count > 0 {
			fmt.Fprintf(w, "%s: %s.\n", line.text, Number(line.count))
		}
	}
}
