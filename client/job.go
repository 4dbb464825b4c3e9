package client

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// A Job is a handle on an attack or an audit. The job is durable: it goes on without its client, and
// [Client.Job] reattaches to it.
type Job struct {
	client *Client
	id     string
}

// Submit starts an attack, or an audit if the spec has one, and returns at once.
func (c *Client) Submit(ctx context.Context, s Spec) (*Job, error) {
	return c.SubmitOnce(ctx, wire.NewJobID(), s)
}

// SubmitOnce is [Client.Submit] with an idempotency key, which becomes the job's id. If that job
// exists it is returned, or [ErrConflict] if its spec differs. A key is up to 128 letters, digits,
// dots, colons, dashes and underscores.
func (c *Client) SubmitOnce(ctx context.Context, key string, s Spec) (*Job, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	if key == "" || s.Graph == "" {
		return nil, spec.Invalidf("a job needs a graph, and its idempotency key may not be empty")
	}
	if _, err := callJobs(ctx, c, pb.JobServiceClient.SubmitJob, &pb.SubmitJobRequest{Spec: wire.EncodeSpec(s), IdempotencyKey: key}); err != nil {
		return nil, err
	}
	return c.Job(key), nil
}

// Job returns the handle of an existing job. It makes no call.
func (c *Client) Job(id string) *Job { return &Job{client: c, id: id} }

// Jobs yields every job, in the order of the ids. Those that [Client.Submit] chooses sort by time.
func (c *Client) Jobs(ctx context.Context) iter.Seq2[spec.Job, error] {
	return pages(wire.DecodeJob, func(token string) ([]*pb.Job, string, error) {
		response, err := callJobs(ctx, c, pb.JobServiceClient.ListJobs, &pb.ListJobsRequest{PageToken: token})
		return response.GetJobs(), response.GetNextPageToken(), err
	})
}

// ID returns the job's id.
func (j *Job) ID() string { return j.id }

// Info returns the job as it stands.
func (j *Job) Info(ctx context.Context) (spec.Job, error) {
	response, err := callJobs(ctx, j.client, pb.JobServiceClient.GetJob, &pb.GetJobRequest{Id: j.id})
	return wire.DecodeJob(response.GetJob()), err
}

// InfoWithSpec is [Job.Info] with the job's Spec filled in.
func (j *Job) InfoWithSpec(ctx context.Context) (spec.Job, error) {
	response, err := callJobs(ctx, j.client, pb.JobServiceClient.GetJob, &pb.GetJobRequest{Id: j.id, IncludeSpec: true})
	job := wire.DecodeJob(response.GetJob())
	job.Spec = new(wire.DecodeSpec(response.GetSpec()))
	return job, err
}

// Watch yields the job now, as it changes, and every second, until it has ended. If it did not
// succeed, its last state comes with the reason as the error.
func (j *Job) Watch(ctx context.Context) iter.Seq2[spec.Job, error] {
	return func(yield func(spec.Job, error) bool) {
		for m, err := range follow(ctx, j.client, func(ctx context.Context, a *attempt) (grpc.ServerStreamingClient[pb.WatchJobResponse], error) {
			return a.jobs.WatchJob(ctx, &pb.WatchJobRequest{Id: j.id, Heartbeat: true})
		}) {
			job := wire.DecodeJob(m.GetJob())
			if !yield(job, cmp.Or(err, job.Err)) || job.State.Ended() {
				return
			}
		}
	}
}

// Wait returns once the job has ended. The error is nil only if it succeeded, and an audit then has
// its verdicts.
func (j *Job) Wait(ctx context.Context) (job spec.Job, err error) {
	for job, err = range j.Watch(ctx) {
		continue
	}
	return job, err
}

// Results yields a result for each target, in the order asked, as they become durable. It ends
// without an error only after the last. Leaving the loop does not cancel the job.
func (j *Job) Results(ctx context.Context) iter.Seq2[Result, error] { return j.ResultsFrom(ctx, 0) }

// ResultsFrom is [Job.Results] without the first offset targets.
func (j *Job) ResultsFrom(ctx context.Context, offset int) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		next := uint64(offset)
		for m, err := range follow(ctx, j.client, func(ctx context.Context, a *attempt) (grpc.ServerStreamingClient[pb.StreamResultsResponse], error) {
			return a.jobs.StreamResults(ctx, &pb.StreamResultsRequest{Id: j.id, Offset: next, Heartbeat: true})
		}) {
			if err == nil && m.GetOffset() != next {
				err = fmt.Errorf("results arrived from target %d where %d was due", m.GetOffset(), next)
			}
			if err != nil {
				yield(Result{}, err)
				return
			}
			for _, result := range m.GetResults() {
				if next++; !yield(wire.DecodeResult(result), nil) {
					return
				}
			}
		}
	}
}

// Cancel stops the job and keeps its results. A job that has ended is left as it is.
func (j *Job) Cancel(ctx context.Context) error {
	_, err := callJobs(ctx, j.client, pb.JobServiceClient.CancelJob, &pb.CancelJobRequest{Id: j.id})
	return err
}

// Resume continues a failed or cancelled job where it stopped. Any other is left as it is.
func (j *Job) Resume(ctx context.Context) error {
	_, err := callJobs(ctx, j.client, pb.JobServiceClient.ResumeJob, &pb.ResumeJobRequest{Id: j.id})
	return err
}

// Delete removes the job and its results. It fails with [ErrConflict] unless the job has ended.
func (j *Job) Delete(ctx context.Context) error {
	return j.client.delete(ctx, func(ctx context.Context, a *attempt) error {
		_, err := a.jobs.DeleteJob(ctx, &pb.DeleteJobRequest{Id: j.id})
		return err
	})
}
