package ledger

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/credentials"
	"github.com/graphsiege/graphsiege/internal/membership"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

const id = "job"

// withJob returns a ledger, on a real etcd, that holds one queued job.
func withJob(t *testing.T) *Ledger {
	t.Helper()
	l := New(clustertest.StartEtcd(t, 1, credentials.TLSFiles{}).Client)
	if _, err := l.CreateJob(t.Context(), &pb.JobRecord{Job: &pb.Job{Id: id, State: pb.JobState_JOB_STATE_QUEUED}}); err != nil {
		t.Fatal(err)
	}
	return l
}

func advance(r *pb.JobRecord) { r.Job.Done++ }

func setState(t *testing.T, l *Ledger, state pb.JobState) {
	t.Helper()
	if _, err := l.UpdateJob(t.Context(), id, func(r *pb.JobRecord) { r.Job.State = state }); err != nil {
		t.Fatal(err)
	}
}

func checkAdvance(t *testing.T, l *Ledger, fence clientv3.Cmp, want error) {
	t.Helper()
	if _, err := l.UpdateJob(t.Context(), id, advance, fence); !errors.Is(err, want) {
		t.Errorf("the write got %v, want %v", err, want)
	}
}

func TestResumedJobFencesOffItsEarlierRun(t *testing.T) {
	l := withJob(t)
	activeFence := func() (fence clientv3.Cmp) {
		ctx, found := context.WithCancel(t.Context())
		defer found()
		l.FollowActive(ctx, func(_ string, f *clientv3.Cmp) { fence = *f; found() })
		return fence
	}
	first := activeFence()
	checkAdvance(t, l, first, nil)
	if err := l.DeleteJob(t.Context(), id); !errors.Is(err, spec.ErrConflict) {
		t.Errorf("deleting an unfinished job got %v", err)
	}
	setState(t, l, pb.JobState_JOB_STATE_CANCELED)
	checkAdvance(t, l, first, ErrFenced)
	setState(t, l, pb.JobState_JOB_STATE_QUEUED)
	checkAdvance(t, l, first, ErrFenced)
	checkAdvance(t, l, activeFence(), nil)
}

func TestLeaderDeposedBetweenReadAndWriteIsFencedOff(t *testing.T) {
	l := withJob(t)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	terms := make(chan clientv3.Cmp, 2)
	running.Go(func() {
		membership.Lead(t.Context(), l.etcd, slog.New(slog.DiscardHandler), new(pb.Member), func(_ context.Context, fence clientv3.Cmp) { terms <- fence })
	})
	first := <-terms
	_, err := l.UpdateJob(t.Context(), id, func(r *pb.JobRecord) {
		advance(r)
		if err := membership.Forget(t.Context(), l.etcd); err != nil {
			t.Error(err)
		}
	}, first)
	if !errors.Is(err, ErrFenced) {
		t.Errorf("the write got %v", err)
	}
	// The same coordinator wins again, which revives nothing of its first term.
	checkAdvance(t, l, <-terms, nil)
	checkAdvance(t, l, first, ErrFenced)
}

func TestWriteThatComesBetweenIsNotLost(t *testing.T) {
	l := withJob(t)
	interrupt := sync.OnceFunc(func() { setState(t, l, pb.JobState_JOB_STATE_RUNNING) })
	record, err := l.UpdateJob(t.Context(), id, func(r *pb.JobRecord) { interrupt(); advance(r) })
	if job := record.GetJob(); err != nil || job.GetDone() != 1 || job.GetState() != pb.JobState_JOB_STATE_RUNNING {
		t.Errorf("got %v, %v", job, err)
	}
}
