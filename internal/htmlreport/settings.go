package htmlreport

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
	return settings{Command: report.ShellCommand(r.run.Command), Spec: text.String(), Facts: facts}, nil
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
