package pool

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

const (
	// maxCrashes is how many workers may go down with one task before it takes the blame.
	maxCrashes = 4
	// A task is late after lateFactor times the usual, and no sooner than minLateness.
	lateFactor  = 8
	minLateness = time.Second
	// restLength is how long a worker that failed a task gets no other.
	restLength = 250 * time.Millisecond
)

// A Task is one call to a worker. It must give the same answer wherever and however often it runs.
type Task[R any] struct {
	// Name is the subject of the sentence "... has crashed 4 workers".
	Name string
	// Call makes the call, with the option.
	Call func(context.Context, pb.WorkerServiceClient, grpc.CallOption) (R, error)
	// Lengthy marks a task that is never late, since nothing says how long it should take.
	Lengthy bool
}

// An attempt is a task's run on one worker.
type attempt[R any] struct {
	worker   *worker
	address  string
	response R
	err      error
	outcome  outcome
}

// Run returns the task's answer. It waits for as long as there is no worker.
func Run[R any](ctx context.Context, c *Crew, task Task[R]) (response R, err error) {
	var crashed []string
	for {
		first, err := c.await(ctx)
		if err != nil {
			return response, err
		}
		for a := range race(ctx, c, task, c.avoid(crashed, first)) {
			if ctx.Err() != nil {
				return response, ctx.Err()
			}
			switch a.outcome {
			case done:
				return a.response, nil
			case failed:
				return response, a.err
			case crashedOn:
				crashed = append(crashed, a.address)
			default:
			}
		}
		if len(crashed) >= maxCrashes {
			return response, spec.Errorf(spec.ErrAborted,
				"%s has crashed %d workers (%s); they may have run out of memory", task.Name, len(crashed), strings.Join(crashed, ", "))
		}
		// Workers often die together, and a task that hops between the dying must not be blamed.
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(len(crashed)) * restLength):
		}
	}
}

// race runs the task on the first worker and, each time that it is late, on one more that has an
// idle slot. It yields the attempts as they end, and abandons the rest when the caller stops.
func race[R any](ctx context.Context, c *Crew, task Task[R], first *worker) iter.Seq[attempt[R]] {
	return func(yield func(attempt[R]) bool) {
		ctx, abandon := context.WithCancel(ctx)
		defer abandon()
		attempts, over := make(chan attempt[R]), make(chan struct{})
		defer close(over)
		var runners []*worker
		enter := func(w *worker) {
			runners = append(runners, w)
			go func() {
				select {
				case attempts <- try(ctx, c, task, w):
				case <-over:
				}
			}()
		}
		lateness := c.lateness()
		late := time.NewTimer(lateness)
		defer late.Stop()
		if task.Lengthy {
			late.Stop()
		}
		for enter(first); len(runners) > 0; {
			select {
			case a := <-attempts:
				runners = slices.DeleteFunc(runners, func(w *worker) bool { return w == a.worker })
				if !yield(a) {
					return
				}
			case <-late.C:
				if w := c.understudy(runners); w != nil {
					enter(w)
					lateness *= 2 // the task may just be slow, and must not spread over the cluster
					late.Reset(lateness)
				} else {
					late.Reset(restLength)
				}
			}
		}
	}
}

func try[R any](ctx context.Context, c *Crew, task Task[R], w *worker) attempt[R] {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(w.listed, cancel)()

	var header metadata.MD
	start := time.Now()
	response, err := task.Call(ctx, w.client, grpc.Header(&header))
	if err = wire.DecodeError(err); err != nil && w.listed.Err() != nil {
		err = fmt.Errorf("the worker left: %w", wire.ErrConnectionLost)
	}
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	outcome := abandoned
	if err == nil || ctx.Err() == nil || w.listed.Err() != nil {
		outcome = c.judge(w, err, header != nil, time.Since(start))
	}
	c.pool.tasks.WithLabelValues(string(outcome)).Inc()
	c.vacate(w)
	return attempt[R]{worker: w, address: w.member.GetAddress(), response: response, err: err, outcome: outcome}
}
