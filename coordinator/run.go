package coordinator

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/graphsiege/graphsiege/coordinator/internal/ledger"
	"github.com/graphsiege/graphsiege/coordinator/internal/pool"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// A run takes one job from wherever it stands to its end, unless it is cancelled or the term ends.
type run struct {
	*term
	id     string
	fences []clientv3.Cmp
	crew   *pool.Crew

	// These are complete once the job is prepared, and then do not change.
	spec    spec.Spec
	record  *pb.JobRecord
	task    *pb.Task
	resumed bool // an earlier run prepared the job, and may have stored results
}

func (r *run) toTheEnd(ctx context.Context) {
	log := r.Log.With("job", r.id)
	log.Info("job taken up")
	err := r.execute(ctx)
	switch {
	case err == nil:
		log.Info("job succeeded")
		r.jobs.WithLabelValues(spec.Succeeded.String()).Inc()
	case ctx.Err() != nil || errors.Is(err, ledger.ErrFenced):
		if err := r.sweep(context.WithoutCancel(ctx)); err != nil {
			log.Warn("could not check for files of a deleted job", "error", err)
		}
		log.Info("job left off")
	default:
		log.Warn("job failed", "error", err)
		r.jobs.WithLabelValues(spec.Failed.String()).Inc()
		// This can fail only if the job is no longer ours to end.
		_, _ = r.update(ctx, func(record *pb.JobRecord) {
			end(record.GetJob(), pb.JobState_JOB_STATE_FAILED)
			record.Job.Failure = wire.EncodeFailure(err)
		})
	}
}

// sweep removes what the run stored between its job's deletion and hearing of it.
func (r *run) sweep(ctx context.Context) error {
	if r.task == nil {
		return nil
	}
	record, err := r.ledger.Job(ctx, r.id)
	if err != nil && !errors.Is(err, spec.ErrNotFound) || record.GetFolder() == r.task.GetFolder() {
		return err
	}
	return r.Store.DeleteFolder(ctx, jobFolder(r.task.GetFolder()))
}

func (r *run) execute(ctx context.Context) error {
	if err := r.smallJobs.Acquire(ctx, 1); err != nil {
		return err
	}
	leaveSmallLane := sync.OnceFunc(func() { r.smallJobs.Release(1) })
	defer leaveSmallLane()
	r.running.Add(1)
	defer r.running.Add(-1)
	r.crew = r.pool.NewCrew()
	defer r.crew.Close()

	var reporting sync.WaitGroup
	defer reporting.Wait()
	reportCtx, stopReporting := context.WithCancel(ctx)
	defer stopReporting()
	var queued atomic.Bool
	reporting.Go(func() { r.reportWaiting(reportCtx, &queued) })

	effort, err := r.prepare(ctx)
	if err != nil {
		return err
	}
	if effort >= campaignEffort {
		leaveSmallLane()
		queued.Store(true)
		if err := r.campaigns.Acquire(ctx, 1); err != nil {
			return err
		}
		defer r.campaigns.Release(1)
		queued.Store(false)
	}
	return r.attack(ctx)
}

// reportWaiting keeps the record's reason for waiting current, until ctx ends.
func (r *run) reportWaiting(ctx context.Context, queued *atomic.Bool) {
	tick := time.NewTicker(250 * time.Millisecond)
	defer tick.Stop()
	reported := "unknown" // a former leader may have left a reason
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		reason := r.crew.Waiting()
		if queued.Load() {
			reason = fmt.Sprintf("%d other campaigns are running", campaignsAtOnce)
		}
		if reason == reported {
			continue
		}
		if _, err := r.update(ctx, func(record *pb.JobRecord) { record.Job.Waiting = reason }); err == nil {
			reported = reason
		}
	}
}

// update changes the job's record, if the job is still ours.
func (r *run) update(ctx context.Context, change func(*pb.JobRecord)) (*pb.JobRecord, error) {
	return persist(ctx, forEver, func() (*pb.JobRecord, error) {
		// The write that ends a job also ends ctx, and can do so before its own answer arrives.
		return r.ledger.UpdateJob(context.WithoutCancel(ctx), r.id, change, r.fences...)
	})
}

const (
	// Without etcd a job can neither go on nor be failed, and the term ends by itself.
	forEver = 0
	// storePatience is how long the store may be out of reach before a job fails. It can be resumed.
	storePatience = time.Minute
)

// persist repeats an operation while it fails as [spec.ErrUnavailable].
func persist[T any](ctx context.Context, patience time.Duration, operation func() (T, error)) (T, error) {
	pauses := &backoff.ExponentialBackOff{InitialInterval: 50 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.2, MaxInterval: time.Second}
	return backoff.Retry(ctx, func() (T, error) {
		value, err := operation()
		if err != nil && !errors.Is(err, spec.ErrUnavailable) {
			err = backoff.Permanent(err)
		}
		return value, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(patience))
}

// withStore is persist for an operation on the store that has no value.
func withStore(ctx context.Context, operation func() error) error {
	_, err := persist(ctx, storePatience, func() (struct{}, error) { return struct{}{}, operation() })
	return err
}
