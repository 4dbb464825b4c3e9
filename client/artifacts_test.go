package client_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// noise returns bytes in which any shift or repeat shows.
func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // never fails
	return data
}

func writeFile(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, data, 0o600))
	return path
}

func (c *cluster) upload(data []byte) spec.Artifact {
	c.t.Helper()
	artifact, err := c.Upload(c.t.Context(), spec.GraphArtifact, bytes.NewReader(data))
	check(c.t, err)
	return artifact
}

func checkDownload(t *testing.T, c *client.Client, reference string, want []byte) {
	t.Helper()
	var got bytes.Buffer
	check(t, c.Download(t.Context(), reference, &got))
	if !bytes.Equal(got.Bytes(), want) {
		t.Errorf("the %d bytes downloaded are not the %d uploaded", got.Len(), len(want))
	}
}

func TestDownloadReturnsWhatWasUploaded(t *testing.T) {
	c := startCluster(t, 0)
	for _, size := range []int{0, 1, 1 << 20, 5<<20 + 1} {
		data := noise(size)
		artifact := c.upload(data)
		checkEqual(t, "digest", artifact.Digest, fmt.Sprintf("sha256:%x", sha256.Sum256(data)))
		checkEqual(t, "size", artifact.Size, int64(size))
		checkDownload(t, c.Client, artifact.Digest, data)
	}
}

func TestSecondUploadSendsNothing(t *testing.T) {
	const size, oneCall = 1 << 20, 2 << 10
	sdk, link := startCluster(t, 0).linkedClient()
	path := writeFile(t, "graph.npz", noise(size))
	first, err := sdk.UploadGraph(t.Context(), path)
	check(t, err)
	afterFirst := link.bytesCarried()
	second, err := sdk.UploadGraph(t.Context(), path)
	check(t, err)

	if again := link.bytesCarried() - afterFirst; afterFirst < size || again > oneCall {
		t.Errorf("two uploads of %d bytes carried %d and %d", size, afterFirst, again)
	}
	checkEqual(t, "second artifact", second, first)
}

func TestSpecCleansARawFile(t *testing.T) {
	// A ring of 20 nodes and a stray pair, with word counts as features.
	var raw dataset.Listing
	for v := range 22 {
		counts := []float32{0, 0}
		counts[v/11] = 3
		raw.Nodes = append(raw.Nodes, dataset.Node{ID: strconv.Itoa(v), Label: strconv.Itoa(v / 11), Features: counts})
	}
	for v := range 20 {
		raw.Edges = append(raw.Edges, [2]string{strconv.Itoa(v), strconv.Itoa((v + 1) % 20)})
	}
	raw.Edges = append(raw.Edges, [2]string{"20", "21"})
	g, _, err := raw.Graph(dataset.Options{})
	check(t, err)
	var npz bytes.Buffer
	check(t, dataset.WriteNPZ(&npz, g))

	c, ctx := startCluster(t, 1), t.Context()
	artifact, err := c.UploadGraph(ctx, writeFile(t, "ring.npz", npz.Bytes()))
	check(t, err)
	s := client.Spec{Graph: artifact.Digest, Targets: client.Targets{Set: spec.All}}
	checkEqual(t, "targets in the whole graph", len(c.run(s)), 22)
	s.LargestComponent = true
	checkEqual(t, "targets in the ring", len(c.run(s)), 20)

	s.Perturb = spec.Features
	checkCategory(t, "flipping counts", errorOf(c.submit(s).Wait(ctx)), client.ErrInvalid)
	s.Binarize = true
	if !slices.ContainsFunc(c.run(s), func(r client.Result) bool { return len(r.Flips) > 0 }) {
		t.Error("no binarized feature was flipped")
	}
}

func TestFileThatIsNoGraphFailsItsJob(t *testing.T) {
	c, ctx := startCluster(t, 1), t.Context()
	job := c.submit(client.Spec{Graph: c.upload([]byte("Dear diary")).Digest})
	info, err := job.Wait(ctx)
	checkCategory(t, "Wait", err, client.ErrInvalid)
	checkEqual(t, "state", info.State, spec.Failed)
	checkCategory(t, "Results", errorOf(collect(job.Results(ctx))), client.ErrInvalid)
}

func TestJobUsesAnUploadedSurrogate(t *testing.T) {
	c, ctx := startCluster(t, 1), t.Context()
	s := c.campaign(30)
	zeros, err := c.UploadSurrogate(ctx, writeFile(t, "zeros.npy", dataset.EncodeWeights(mat.NewDense(8, 3, nil))))
	check(t, err)
	s.Surrogate = zeros.Digest
	checkEqual(t, "status without weights", c.run(s)[0].Status, spec.Undecided)

	checkCategory(t, "a surrogate as a graph", errorOf(c.Submit(ctx, client.Spec{Graph: zeros.Digest})), client.ErrInvalid)
}

func TestNameMovesButJobsKeepTheirGraph(t *testing.T) {
	c, ctx := startCluster(t, 0), t.Context()
	old, updated := c.upload([]byte("old")), c.upload([]byte("updated"))
	named, err := c.NameArtifact(ctx, old.Digest, "latest")
	check(t, err)
	checkEqual(t, "names", named.Names, []string{"latest"})
	named, err = c.NameArtifact(ctx, "latest", "first")
	check(t, err)
	checkEqual(t, "names", named.Names, []string{"first", "latest"})
	job := c.submit(client.Spec{Graph: "latest"})

	check(t, errorOf(c.NameArtifact(ctx, updated.Digest, "latest")))
	checkDownload(t, c.Client, "latest", []byte("updated"))
	checkDownload(t, c.Client, "first", []byte("old"))
	info, err := job.Info(ctx)
	check(t, err)
	checkEqual(t, "the job's graph", info.Graph, old.Digest)
}

func TestArtifactsSpansPages(t *testing.T) {
	c := startCluster(t, 0)
	var want []spec.Artifact
	for size := range overOnePage {
		want = append(want, c.upload(noise(size)))
	}
	slices.SortFunc(want, func(a, b spec.Artifact) int { return strings.Compare(a.Digest, b.Digest) })
	checkEqual(t, "artifacts", all(t, c.Artifacts(t.Context())), want)
}

func TestArtifactInUseCannotBeDeleted(t *testing.T) {
	c, ctx := startCluster(t, 0), t.Context()
	artifact, err := c.NameArtifact(ctx, c.upload(noise(10)).Digest, "busy")
	check(t, err)
	job := c.submit(client.Spec{Graph: "busy"})
	checkCategory(t, "deleting a graph in use", c.DeleteArtifact(ctx, "busy"), client.ErrConflict)

	check(t, job.Cancel(ctx))
	check(t, c.DeleteArtifact(ctx, "busy"))
	for _, reference := range []string{"busy", artifact.Digest} {
		checkCategory(t, reference, errorOf(c.Artifact(ctx, reference)), client.ErrNotFound)
	}
}

func TestDownloadReportsTheWritersError(t *testing.T) {
	c := startCluster(t, 0)
	r, w := io.Pipe()
	check(t, r.Close())
	if err := c.Download(t.Context(), c.upload(noise(10)).Digest, w); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("the error is %v, want the writer's", err)
	}
}
