package client_test

import (
	"bytes"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
)

func TestDeadFirstAddressIsPassedOver(t *testing.T) {
	c, ctx := startCluster(t, 1), t.Context()
	s, config := c.campaign(30), c.config()
	config.Addresses = []string{deadAddress, liveAddress}
	job, err := c.newClient(config).Submit(ctx, s)
	check(t, err)
	// A second client, so that a stream meets the dead address too.
	checkEqual(t, "results", all(t, c.newClient(config).Job(job.ID()).Results(ctx)), c.run(s))
}

func TestResultsResumeAfterCuts(t *testing.T) {
	c, ctx := startCluster(t, 2), t.Context()
	s := c.campaign(2000) // over 100 kB of results
	want := c.run(s)
	sdk, link := c.linkedClient()
	link.cutAfter(10, 300, 20_000, 5_000, 30_000, 25_000)
	checkEqual(t, "results", all(t, sdk.Job(c.submit(s).ID()).Results(ctx)), want)
	checkEqual(t, "cuts left", link.cutsLeft(), 0)
}

func TestWatchResumesAfterACut(t *testing.T) {
	c, ctx := startCluster(t, 0), t.Context()
	job := c.submit(c.campaign(30))
	sdk, link := c.linkedClient()
	armed := false
	var last spec.Job
	for last = range sdk.Job(job.ID()).Watch(ctx) {
		if !armed {
			armed = true
			link.cutAfter(0)
			check(t, job.Cancel(ctx))
		}
	}
	checkEqual(t, "last state", last.State, spec.Canceled)
	checkEqual(t, "cuts left", link.cutsLeft(), 0)
}

func TestTransfersSurviveCuts(t *testing.T) {
	sdk, link := startCluster(t, 0).linkedClient()
	data := noise(4 << 20)
	link.cutAfter(100, 50_000, 3<<19)
	artifact, err := sdk.Upload(t.Context(), spec.GraphArtifact, bytes.NewReader(data))
	check(t, err)
	checkEqual(t, "cuts left after the upload", link.cutsLeft(), 0)

	link.cutAfter(100, 50_000, 3<<19, 3<<19)
	checkDownload(t, sdk, artifact.Digest, data)
	checkEqual(t, "cuts left after the download", link.cutsLeft(), 0)
}

// The cuts fall in the request, and in the answer to a request that has taken effect.
func TestCutCallsTakeEffectOnce(t *testing.T) {
	c, ctx := startCluster(t, 0), t.Context()
	s := c.campaign(30)
	for after := 0; after < 500; after += 50 {
		sdk, link := c.linkedClient()
		link.cutAfter(after)
		job, err := sdk.Submit(ctx, s)
		check(t, err)
		checkEqual(t, "jobs after a cut Submit", len(all(t, c.Jobs(ctx))), 1)

		check(t, job.Cancel(ctx))
		link.cutAfter(after / 4)
		check(t, job.Delete(ctx))
		checkEqual(t, "jobs after a cut Delete", len(all(t, c.Jobs(ctx))), 0)
	}
}
