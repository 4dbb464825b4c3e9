package spec

import (
	"encoding/json"
	"fmt"
	"time"
)

// A Job is a [Spec] on its way through a cluster, as it stood at one moment.
type Job struct {
	ID    string   `json:"id"`
	State JobState `json:"state"`
	// Waiting says why a job that has not ended makes no progress, if it does not.
	Waiting string `json:"waiting,omitempty"`
	// Err says why a job failed or that it was cancelled, and matches a category of this package.
	Err error `json:"-"`
	// Done counts the targets, from the first, whose results are durable.
	Done int `json:"done"`
	// Overview is nil until the surrogate is ready and the targets are chosen.
	Overview *Overview `json:"overview,omitempty"`
	// Verdicts are the outcome of an audit that has succeeded, by method and then by victim.
	Verdicts []Verdict `json:"verdicts,omitempty"`

	// Spec is what was submitted. It can be large, so listings and watches leave it nil.
	Spec *Spec `json:"spec,omitempty"`
	// Graph, Model and Surrogate are the digests of the inputs. Surrogate is empty until it is
	// trained; in an audit, it is that of the first split.
	Graph     string `json:"graph"`
	Model     string `json:"model,omitempty"`
	Surrogate string `json:"surrogate,omitempty"`
	Seed      uint64 `json:"seed"`
	// Plan is the plan in use.
	Plan Plan `json:"plan"`
	// Version is that of the program that accepted the job.
	Version string    `json:"version"`
	Created time.Time `json:"created"`
	Ended   time.Time `json:"ended,omitzero"`
}

// MarshalJSON writes Err as the text "error".
func (j Job) MarshalJSON() ([]byte, error) {
	type fields Job
	out := struct {
		fields
		Error string `json:"error,omitempty"`
	}{fields: fields(j)}
	if j.Err != nil {
		out.Error = j.Err.Error()
	}
	return json.Marshal(out)
}

// An Overview is what a job knows before it attacks.
type Overview struct {
	Graph GraphInfo `json:"graph"`
	// Accuracy is the surrogate's; in an audit, on the first split.
	Accuracy Accuracy `json:"accuracy"`
	// Model is nil unless the spec has one.
	Model *ModelInfo `json:"model,omitempty"`
	// Audit is nil for an attack. It has its defaults filled in.
	Audit *Audit `json:"audit,omitempty"`
	// Targets is the number of results to come: in an audit, one for each trial.
	Targets int `json:"targets"`
	// Notes are sentences that a reader of the results should see.
	Notes []string `json:"notes,omitempty"`
}

// ModelInfo describes a model, and its showing on the clean graph.
type ModelInfo struct {
	// Layers reads like "gcn 1433-16-7, relu".
	Layers   string   `json:"layers"`
	Accuracy Accuracy `json:"accuracy"`
	// AllNodes says that no split is known, so the accuracy covers the training nodes too.
	AllNodes bool `json:"all_nodes,omitempty"`
}

// Warnings returns a sentence if the model is too weak for its robustness to matter.
func (m ModelInfo) Warnings() []string {
	if !m.Accuracy.Weak() {
		return nil
	}
	return []string{fmt.Sprintf("The model (%.3f) does little or no better than naming the most common class (%.3f), so attacks on it say little. "+
		"Check its features' scale and order, and its classes' order.", m.Accuracy.Correct, m.Accuracy.Majority)}
}

// JobState says how far a job has come.
type JobState uint8

// The values of JobState. A failed or cancelled job keeps its results, and can be resumed.
const (
	Queued JobState = iota
	Running
	Succeeded
	Failed
	Canceled
)

var jobStateNames = names[JobState]{"queued", "running", "succeeded", "failed", "canceled"}

func (s JobState) String() string { return jobStateNames.text(s) }

// MarshalText implements [encoding.TextMarshaler].
func (s JobState) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *JobState) UnmarshalText(text []byte) error { return jobStateNames.parse(s, text) }

// Ended reports whether no more work will be done, unless the job is resumed.
func (s JobState) Ended() bool { return s >= Succeeded }
