package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/graphsiege/graphsiege/engine/spec"
)

func when(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Local().Format(time.DateTime)
}

// Progress says in a few words how far a job has come.
func Progress(job spec.Job) string {
	if job.Overview == nil {
		return "-"
	}
	return Number(job.Done) + " of " + Number(job.Overview.Targets)
}

// Remark says why a job waits or has failed, or returns "".
func Remark(job spec.Job) string {
	switch {
	case job.State == spec.Failed:
		return job.Err.Error()
	case job.Waiting != "":
		return "waiting: " + job.Waiting
	default:
		return ""
	}
}

// Jobs writes a table of jobs.
func Jobs(w io.Writer, jobs []spec.Job) error {
	if len(jobs) == 0 {
		_, err := fmt.Fprintln(w, "No jobs.")
		return err
	}
	rows := [][]string{{"JOB", "STATE", "TARGETS", "CREATED", "REMARK"}}
	for _, job := range jobs {
		rows = append(rows, []string{job.ID, job.State.String(), Progress(job), when(job.Created), Remark(job)})
	}
	return writeRows(w, rows)
}

// Job writes one job, which must have its spec.
func Job(w io.Writer, job spec.Job) error {
	s := job.Spec
	rows := [][]string{
		{"job", job.ID},
		{"state", strings.TrimSpace(job.State.String() + "  " + Remark(job))},
		{"done", Progress(job)},
		{"method", methods(s)},
		{"model", cmp.Or(job.Model, "-")},
		{"knowledge", fmt.Sprint(cmp.Or(s.Knowledge, 1))},
		{"targets", s.Targets.String()},
		{"budget", s.Budget.String()},
		{"perturb", s.Perturb.String()},
		{"only", s.Only.String()},
		{"attackers", attackers(s)},
		{"frozen", Count(len(s.Frozen), "node", "nodes")},
		{"target class", cmp.Or(s.TargetClass, "-")},
		{"until misclassified", strconv.FormatBool(s.UntilMisclassified)},
		{"cumulative", strconv.FormatBool(s.Cumulative)},
		{"degree test", constraint(s.DegreeTest)},
		{"co-occurrence test", constraint(s.CooccurrenceTest)},
		{"seed", strconv.FormatUint(job.Seed, 10)},
		{"plan", job.Plan.String()},
		{"graph", job.Graph},
		{"surrogate", cmp.Or(job.Surrogate, "-")},
		{"version", job.Version},
		{"created", when(job.Created)},
		{"ended", when(job.Ended)},
	}
	err := writeRows(w, rows)
	if job.Overview != nil {
		fmt.Fprintln(w)
		Overview(w, *job.Overview)
	}
	return err
}

func methods(s *spec.Spec) string {
	if s.Audit == nil {
		return s.Method.String()
	}
	a := s.FullAudit()
	return fmt.Sprintf("an audit of %v against %v, with %s and %s", a.Methods, a.Victims, Count(a.Splits, "split", "splits"), Count(a.Retrains, "retraining", "retrainings"))
}

func attackers(s *spec.Spec) string {
	switch {
	case s.Influencers > 0:
		return Count(s.Influencers, "influencer", "influencers")
	case len(s.Attackers) > 0:
		return Count(len(s.Attackers), "named node", "named nodes")
	default:
		return "the target"
	}
}

func constraint(c spec.Constraint) string {
	if c.Threshold != 0 {
		return fmt.Sprint("threshold ", c.Threshold)
	}
	return c.Use.String()
}

// Artifacts writes a table of artifacts.
func Artifacts(w io.Writer, artifacts []spec.Artifact) error {
	rows := [][]string{{"NAMES", "SIZE", "UPLOADED", "DIGEST"}}
	for _, a := range artifacts {
		rows = append(rows, []string{cmp.Or(strings.Join(a.Names, ", "), "-"), humanize.Bytes(uint64(a.Size)), when(a.Created), a.Digest})
	}
	return writeRows(w, rows)
}

// Cluster writes the members and the unfinished jobs.
func Cluster(w io.Writer, c spec.Cluster) error {
	rows := [][]string{{"ROLE", "ID", "ADDRESS", "VERSION", "SLOTS", "STATE"}}
	for _, m := range c.Coordinators {
		state := "standby"
		if m.Leader {
			state = "leader"
		}
		rows = append(rows, []string{"coordinator", m.ID, m.Address, m.Version, "-", state})
	}
	for _, m := range c.Workers {
		state := "ready"
		if m.Draining {
			state = "draining"
		} else if m.Version != c.Version {
			state = "turned away: other version"
		}
		rows = append(rows, []string{"worker", m.ID, m.Address, m.Version, strconv.Itoa(m.Slots), state})
	}
	if err := writeRows(w, rows); err != nil {
		return err
	}
	if len(c.Workers) == 0 {
		fmt.Fprintln(w, "No workers have joined.")
	}
	fmt.Fprintln(w)
	if len(c.Jobs) == 0 {
		_, err := fmt.Fprintln(w, "No unfinished jobs.")
		return err
	}
	return Jobs(w, c.Jobs)
}
