package htmlreport

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graphsiege/graphsiege/internal/report"
)

// settings are what it takes to repeat a run. The job's id, times and plan change no result, and
// would make the pages of equal runs differ.
type settings struct {
	Command, Spec string
	Facts         []fact
}

func (r *Report) settings() (settings, error) {
	job := r.run.Job
	s := *job.Spec
	s.Targets.IDs, s.Attackers, s.Frozen = abridge(s.Targets.IDs), abridge(s.Attackers), abridge(s.Frozen)
	s.TargetClass, s.Audit = short(s.TargetClass, inProse), r.audit
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false) // the template does that
	if err := encoder.Encode(s); err != nil {
		return settings{}, fmt.Errorf("writing the spec: %w", err)
	}
	facts := slices.DeleteFunc([]fact{
		{Name: "Seed", Value: strconv.FormatUint(job.Seed, 10)},
		{Name: "Graph", Value: job.Graph},
		{Name: "Surrogate", Value: job.Surrogate},
		{Name: "Model", Value: job.Model},
		{Name: "Version", Value: job.Version},
	}, func(f fact) bool { return f.Value == "" })
	return settings{Command: shellCommand(r.run.Command), Spec: text.String(), Facts: facts}, nil
}

func abridge(ids []string) []string {
	const mostListed = 10
	var listed []string
	for _, id := range ids[:min(len(ids), mostListed)] {
		listed = append(listed, short(id, inProse))
	}
	if rest := len(ids) - len(listed); rest > 0 {
		listed = append(listed, fmt.Sprintf("… and %s more", report.Number(rest)))
	}
	return listed
}

// shellCommand returns text that a POSIX shell splits into exactly these arguments.
func shellCommand(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = shellWord(arg)
	}
	return strings.Join(words, " ")
}

func shellWord(arg string) string {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@%:,./"
	if arg != "" && strings.Trim(arg, harmless) == "" {
		return arg
	}
	var word strings.Builder
	for arg != "" {
		r, size := utf8.DecodeRuneInString(arg)
		switch {
		case r == '\'':
			word.WriteString(`'\''`)
		case r == '\n', unicode.IsPrint(r) && r != utf8.RuneError: // $(...) would drop a newline
			word.WriteRune(r)
		default: // a page cannot carry this byte, or would hide it
			size = 1
			fmt.Fprintf(&word, `'"$(printf '\%03o')"'`, arg[0])
		}
		arg = arg[size:]
	}
	return "'" + word.String() + "'"
}
