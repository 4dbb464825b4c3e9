package spec

import (
	"regexp"
	"time"
)

// An Artifact is an immutable file that a cluster keeps.
type Artifact struct {
	// Digest is "sha256:" and the hash of the file's bytes.
	Digest  string       `json:"digest"`
	Kind    ArtifactKind `json:"kind"`
	Size    int64        `json:"size"`
	Names   []string     `json:"names"`
	Created time.Time    `json:"created"`
}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$`)

// CheckName reports, as an [ErrInvalid], why name cannot be an artifact's.
func CheckName(name string) error {
	if !namePattern.MatchString(name) {
		return Invalidf("%.140q is not a name: use up to 128 letters, digits, dots, dashes and underscores, beginning with a letter or digit", name)
	}
	return nil
}

// ArtifactKind says what an artifact holds.
type ArtifactKind uint8

// The values of ArtifactKind.
const (
	GraphArtifact     ArtifactKind = iota // a graph in any format of one file
	SurrogateArtifact                     // a .npy matrix of features × classes
	ModelArtifact                         // a trained network, as safetensors or a PyTorch state_dict
)

var artifactKindNames = names[ArtifactKind]{"graph", "surrogate", "model"}

func (k ArtifactKind) String() string { return artifactKindNames.text(k) }

// MarshalText implements [encoding.TextMarshaler].
func (k ArtifactKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (k *ArtifactKind) UnmarshalText(text []byte) error { return artifactKindNames.parse(k, text) }

// A Cluster lists the live members and the unfinished jobs.
type Cluster struct {
	// Version is that of the coordinator that answered. Workers of another get no tasks.
	Version      string   `json:"version"`
	Coordinators []Member `json:"coordinators"`
	Workers      []Member `json:"workers"`
	Jobs         []Job    `json:"jobs"`
}

// A Member is a coordinator or a worker.
type Member struct {
	ID      string `json:"id"`
	Address string `json:"address"`
	Version string `json:"version"`
	// Slots is how many searches a worker runs at once.
	Slots int `json:"slots,omitempty"`
	// Draining marks a worker that finishes its tasks and takes no more.
	Draining bool `json:"draining,omitempty"`
	// Leader marks the coordinator that runs the jobs.
	Leader bool `json:"leader,omitempty"`
}
