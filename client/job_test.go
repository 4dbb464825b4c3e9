package client_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// overOnePage is more items than a listing sends at once.
const overOnePage = 105

func TestResultsComeInTheOrderAsked(t *testing.T) {
	c := startCluster(t, 2)
	s := c.campaign(40)
	everyNode := c.run(s)
	s.Targets = client.Targets{IDs: []string{"31", "2", "17"}}
	checkEqual(t, "results", c.run(s), []client.Result{everyNode[31], everyNode[2], everyNode[17]})
}

func TestResultsFromEveryOffset(t *testing.T) {
	const targets = 43 // several segments, and a short one last
	c, ctx := startCluster(t, 2), t.Context()
	job := c.submit(c.campaign(targets))
	whileRunning := all(t, job.ResultsFrom(ctx, targets/2))
	want := all(t, job.Results(ctx))
	checkEqual(t, "count", len(want), targets)
	checkEqual(t, "results asked for early", whileRunning, want[targets/2:])

	for offset := range targets {
		checkEqual(t, fmt.Sprint("results from ", offset), all(t, job.ResultsFrom(ctx, offset)), want[offset:])
	}
	checkEqual(t, "results from the end", all(t, job.ResultsFrom(ctx, targets)), nil)
	for _, offset := range []int{-1, targets + 1, math.MaxInt} {
		checkCategory(t, fmt.Sprint("offset ", offset), errorOf(collect(job.ResultsFrom(ctx, offset))), client.ErrInvalid)
	}
}

func TestLeavingALoopLeavesTheJobAlone(t *testing.T) {
	c, ctx := startCluster(t, 1), t.Context()
	job := c.submit(c.campaign(500))
	for _, err := range job.Watch(ctx) {
		check(t, err)
		break
	}
	for r, err := range job.Results(ctx) {
		check(t, err)
		checkEqual(t, "first target", r.Target, "0")
		break
	}
	for info, err := range c.Jobs(ctx) {
		check(t, err)
		checkEqual(t, "first job", info.ID, job.ID())
		break
	}
	info, err := c.Job(job.ID()).Wait(ctx)
	check(t, err)
	checkEqual(t, "done", info.Done, 500)
}

func TestWatchFollowsAJobFromWaitingToSuccess(t *testing.T) {
	c, ctx := startCluster(t, 0), t.Context()
	var last spec.Job
	waited := false
	for info, err := range c.submit(c.campaign(200)).Watch(ctx) {
		check(t, err)
		if info.Done < last.Done {
			t.Errorf("progress went back from %d to %d", last.Done, info.Done)
		}
		if last = info; info.Waiting != "" && !waited {
			waited = true
			c.restart(1)
		}
	}
	if !waited || last.State != spec.Succeeded || last.Done != 200 || last.Overview.Targets != 200 || last.Ended.IsZero() {
		t.Errorf("the job waited: %t, and ended as %+v", waited, last)
	}
}

func TestFailedJobIsAnErrorOfItsCause(t *testing.T) {
	c, ctx := startCluster(t, 1), t.Context()
	s := c.campaign(30)
	s.Targets = client.Targets{IDs: []string{"nobody"}}
	job := c.submit(s)
	info, err := job.Wait(ctx)
	checkCategory(t, "Wait", err, client.ErrInvalid)
	checkEqual(t, "state", info.State, spec.Failed)

	info, err = job.Info(ctx)
	check(t, err)
	checkCategory(t, "the job's Err", info.Err, client.ErrInvalid)
}

func TestCancelResumeDelete(t *testing.T) {
	c, ctx := startCluster(t, 0), t.Context()
	s := c.campaign(30)
	job := c.submit(s)
	checkCategory(t, "deleting an unfinished job", job.Delete(ctx), client.ErrConflict)

	check(t, job.Cancel(ctx))
	c.restart(1)
	info, err := job.Wait(ctx)
	checkCategory(t, "Wait", err, client.ErrAborted)
	checkEqual(t, "state", info.State, spec.Canceled)
	checkCategory(t, "Results", errorOf(collect(job.Results(ctx))), client.ErrAborted)

	check(t, job.Resume(ctx))
	checkEqual(t, "resumed results", all(t, job.Results(ctx)), c.run(s))

	succeeded, err := job.Wait(ctx)
	check(t, err)
	check(t, job.Cancel(ctx))
	check(t, job.Resume(ctx))
	info, err = job.Info(ctx)
	check(t, err)
	checkEqual(t, "a finished job after Cancel and Resume", info, succeeded)

	check(t, job.Delete(ctx))
	checkCategory(t, "a deleted job", errorOf(job.Info(ctx)), client.ErrNotFound)
}

func TestSubmitOnce(t *testing.T) {
	c, ctx := startCluster(t, 0), t.Context()
	s := c.campaign(30)
	for range 2 {
		job, err := c.SubmitOnce(ctx, "nightly:1", s)
		check(t, err)
		checkEqual(t, "id", job.ID(), "nightly:1")
	}
	other := s
	other.Seed++
	checkCategory(t, "another spec", errorOf(c.SubmitOnce(ctx, "nightly:1", other)), client.ErrConflict)

	checkEqual(t, "jobs", len(all(t, c.Jobs(ctx))), 1)
	info, err := c.Job("nightly:1").InfoWithSpec(ctx)
	check(t, err)
	checkEqual(t, "spec", info.Spec, &s)
}

func TestJobsSpansPages(t *testing.T) {
	c, ctx := startCluster(t, 0), t.Context()
	s := c.campaign(30)
	var want, got []string
	for i := range overOnePage {
		want = append(want, strconv.Itoa(i))
		check(t, errorOf(c.SubmitOnce(ctx, want[i], s)))
	}
	for _, info := range all(t, c.Jobs(ctx)) {
		got = append(got, info.ID)
	}
	slices.Sort(want)
	checkEqual(t, "ids", got, want)
}
