package pool

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/version"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// A behaviour stands in for a worker. It calls begin when it accepts the task.
type behaviour func(ctx context.Context, begin func()) error

func succeed(context.Context, func()) error { return nil }
func gone(context.Context, func()) error    { return status.Error(codes.Unavailable, "refused") }

func crash(ctx context.Context, begin func()) error {
	begin()
	return gone(ctx, begin)
}

func hang(ctx context.Context, _ func()) error {
	<-ctx.Done()
	return ctx.Err()
}

func answer(category error) behaviour {
	return func(context.Context, func()) error { return wire.EncodeError(category) }
}

// A rig is a crew whose tasks make no calls, in simulated time.
type rig struct {
	*Crew
	behaviours sync.Map // by the worker's client
}

func newRig(t *testing.T) *rig {
	t.Helper()
	p := New(wire.Dialer{}, slog.New(slog.DiscardHandler), nil)
	t.Cleanup(p.Close)
	return &rig{Crew: p.NewCrew()}
}

// join adds a worker of one slot. No task may be waiting for one.
func (r *rig) join(id string, b behaviour) {
	r.pool.Update(id, &pb.Member{Id: id, Address: fmt.Sprint("127.0.0.1:", len(r.pool.workers)+1), Version: version.String(), Slots: 1})
	r.behaviours.Store(r.pool.workers[len(r.pool.workers)-1].client, b)
}

// run gives a task an hour.
func (r *rig) run(ctx context.Context, lengthy bool) error {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	_, err := Run(ctx, r.Crew, Task[bool]{
		Name:    "the task",
		Lengthy: lengthy,
		Call: func(ctx context.Context, w pb.WorkerServiceClient, option grpc.CallOption) (bool, error) {
			b, _ := r.behaviours.Load(w)
			return true, b.(behaviour)(ctx, func() { *option.(grpc.HeaderCallOption).HeaderAddr = metadata.MD{} })
		},
	})
	return err
}

func TestHowTaskEnds(t *testing.T) {
	waits := context.DeadlineExceeded
	for name, c := range map[string]struct {
		workers []behaviour // the first gets the task
		lengthy bool
		want    error
	}{
		"no workers":          {want: waits},
		"crash, then success": {workers: []behaviour{crash, succeed}},
		"only crashes":        {workers: []behaviour{crash}, want: spec.ErrAborted},
		"absence is no crash": {workers: []behaviour{gone}, want: waits},
		"busy":                {workers: []behaviour{answer(spec.ErrUnavailable), succeed}},
		"worker gives up":     {workers: []behaviour{answer(context.Canceled), succeed}},
		"wrong input":         {workers: []behaviour{answer(spec.ErrInvalid), succeed}, want: spec.ErrInvalid},
		"one refuses":         {workers: []behaviour{answer(spec.ErrExhausted), succeed}},
		"all refuse":          {workers: slices.Repeat([]behaviour{answer(spec.ErrExhausted)}, 2), want: spec.ErrExhausted},
		"late":                {workers: []behaviour{hang, succeed}},
		"late twice":          {workers: []behaviour{hang, hang, succeed}},
		"understudy refuses":  {workers: []behaviour{hang, answer(spec.ErrExhausted), succeed}},
		"lengthy is not late": {workers: []behaviour{hang, succeed}, lengthy: true, want: waits},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t)
				for i, b := range c.workers {
					r.join(string(rune('a'+i)), b)
				}
				if err := r.run(t.Context(), c.lengthy); !errors.Is(err, c.want) {
					t.Errorf("got %v, want %v", err, c.want)
				}
				if synctest.Wait(); len(r.running)+len(r.queue) > 0 {
					t.Errorf("places are left taken: %v, with %d waiting", r.running, len(r.queue))
				}
			})
		})
	}
}

func TestTaskMovesOnWhenItsWorkerLosesItsLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.join("paused", hang)
		r.join("sound", succeed)
		time.AfterFunc(time.Minute, func() { r.pool.Update("paused", nil) })
		if err := r.run(t.Context(), true); err != nil {
			t.Error(err)
		}
	})
}

func TestJobHasFewTasksAtWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		var begun atomic.Int64
		r.join("a", func(ctx context.Context, _ func()) error { begun.Add(1); return hang(ctx, nil) })
		var tasks sync.WaitGroup
		defer tasks.Wait()
		for range 5 * Depth {
			tasks.Go(func() { _ = r.run(t.Context(), false) })
		}
		if synctest.Wait(); begun.Load() != Depth {
			t.Errorf("the worker got %d tasks", begun.Load())
		}
	})
}

func TestJobWaitsForWorkerThatCouldHoldIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.join("small", answer(spec.ErrExhausted))
		r.join("large", succeed)
		if err := r.run(t.Context(), false); err != nil {
			t.Fatal(err)
		}
		r.pool.Update("large", nil)
		if err := r.run(t.Context(), false); !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(r.Waiting(), spec.ErrExhausted.Error()) {
			t.Errorf("got %v, and the reason %q", err, r.Waiting())
		}
	})
}
