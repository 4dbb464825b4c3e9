package client_test

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"testing"
	"time"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/coordinator"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// callsAbout makes every kind of call about a job or artifact, and returns the errors by name.
func callsAbout(ctx context.Context, c *client.Client, name string) map[string]error {
	job := c.Job(name)
	return map[string]error{
		"Artifact":       errorOf(c.Artifact(ctx, name)),
		"Download":       c.Download(ctx, name, io.Discard),
		"NameArtifact":   errorOf(c.NameArtifact(ctx, name, "other")),
		"DeleteArtifact": c.DeleteArtifact(ctx, name),
		"Submit":         errorOf(c.Submit(ctx, client.Spec{Graph: name})),
		"Info":           errorOf(job.Info(ctx)),
		"InfoWithSpec":   errorOf(job.InfoWithSpec(ctx)),
		"Wait":           errorOf(job.Wait(ctx)),
		"Results":        errorOf(collect(job.Results(ctx))),
		"Cancel":         job.Cancel(ctx),
		"Resume":         job.Resume(ctx),
		"Delete":         job.Delete(ctx),
	}
}

func checkEveryCallFails(ctx context.Context, t *testing.T, c *client.Client, want error) {
	t.Helper()
	calls := callsAbout(ctx, c, "any")
	calls["Status"] = errorOf(c.Status(ctx))
	calls["Jobs"] = errorOf(collect(c.Jobs(ctx)))
	calls["Artifacts"] = errorOf(collect(c.Artifacts(ctx)))
	calls["Upload"] = errorOf(c.Upload(ctx, spec.GraphArtifact, bytes.NewReader(nil)))
	for name, err := range calls {
		checkCategory(t, name, err, want)
	}
}

func TestErrNotFound(t *testing.T) {
	for name, err := range callsAbout(t.Context(), startCluster(t, 0).Client, "unknown") {
		checkCategory(t, name, err, client.ErrNotFound)
	}
}

func TestErrUnauthenticated(t *testing.T) {
	c := startCluster(t, 0)
	for _, wrong := range []string{"", "the-wrong-token"} {
		config := c.config()
		config.Token = wrong
		checkEveryCallFails(t.Context(), t, c.newClient(config), client.ErrUnauthenticated)
	}
}

func TestErrUnavailable(t *testing.T) {
	c := startCluster(t, 0)
	config := c.config()
	config.Addresses, config.Patience = []string{deadAddress}, time.Nanosecond
	checkEveryCallFails(t.Context(), t, c.newClient(config), client.ErrUnavailable)
}

func TestContextsErrorComesBack(t *testing.T) {
	c := startCluster(t, 0)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range c.submit(c.campaign(30)).Watch(ctx) {
		cancel()
	}
	checkCategory(t, "a watch under way", last, context.Canceled)
	checkEveryCallFails(ctx, t, c.Client, context.Canceled)
}

func TestErrInvalid(t *testing.T) {
	c, ctx := startCluster(t, 0), t.Context()
	graph := c.upload(noise(10)).Digest
	for name, err := range map[string]error{
		"no address":       errorOf(client.New(client.Config{})),
		"no port":          errorOf(client.New(client.Config{Addresses: []string{liveAddress, "localhost"}})),
		"missing file":     errorOf(c.UploadGraph(ctx, filepath.Join(t.TempDir(), "missing.npz"))),
		"folder as a file": errorOf(c.UploadGraph(ctx, t.TempDir())),
		"bad name":         errorOf(c.NameArtifact(ctx, graph, "two words")),
		"no graph":         errorOf(c.Submit(ctx, client.Spec{})),
		"negative budget":  errorOf(c.Submit(ctx, client.Spec{Graph: graph, Budget: client.Budget{Flips: -1}})),
		"empty key":        errorOf(c.SubmitOnce(ctx, "", client.Spec{Graph: graph})),
		"bad key":          errorOf(c.SubmitOnce(ctx, "a/b", client.Spec{Graph: graph})),
		"empty id":         errorOf(c.Job("").Info(ctx)),
	} {
		checkCategory(t, name, err, client.ErrInvalid)
	}
}

func TestErrExhausted(t *testing.T) {
	c, ctx := startLimitedCluster(t, 0, coordinator.Config{MaxUploadBytes: 10, MaxJobs: 1}), t.Context()
	for _, size := range []int{11, 8 << 20} { // the larger is refused while it is still being sent
		checkCategory(t, "a large upload", errorOf(c.Upload(ctx, spec.GraphArtifact, bytes.NewReader(noise(size)))), client.ErrExhausted)
	}
	s := client.Spec{Graph: c.upload(noise(10)).Digest}
	c.submit(s)
	checkCategory(t, "a second job", errorOf(c.Submit(ctx, s)), client.ErrExhausted)
}
