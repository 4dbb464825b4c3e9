package coordinator

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/coordinator/internal/pool"
	"github.com/graphsiege/graphsiege/engine/spec"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// The window is the segments beyond the watermark that are under way or done. It is wide enough
// that workers stay busy behind one slow segment, and it keeps a campaign's memory flat.
const windowPerSlot = 32

// attack finishes the segments from the watermark on, several at a time, and moves the watermark
// over each unbroken run of them. A segment is durable before the watermark passes it.
func (r *run) attack(ctx context.Context) error {
	total, size := int(r.record.GetJob().GetOverview().GetTargets()), int(r.record.GetSegmentSize())
	watermark := int(r.record.GetJob().GetDone())
	early, err := r.finishedEarly(ctx, watermark)
	if err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	finished := make(chan int)
	watermarks := make(chan int, 1)
	group.Go(func() error { return r.recordProgress(ctx, watermarks, total) })
	group.Go(func() error {
		// The pool may grow while every segment under way is slow.
		review := time.NewTicker(time.Second)
		defer review.Stop()
		for next, underWay := watermark, 0; ; {
			for early[watermark] {
				delete(early, watermark)
				watermark = min(watermark+size, total)
				select {
				case <-watermarks: // not yet recorded, and now out of date
				default:
				}
				watermarks <- watermark
			}
			if watermark == total {
				return nil
			}
			parallel, window := r.parallelism()
			for next = max(next, watermark); next < min(total, watermark+window*size) && underWay < parallel; next += size {
				if first := next; !early[first] {
					underWay++
					group.Go(func() error { return r.finishSegment(ctx, first, finished) })
				}
			}
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-review.C:
			case first := <-finished:
				early[first] = true
				underWay--
			}
		}
	})
	return group.Wait()
}

// parallelism returns how many segments to have under way, and the size of the window.
func (r *run) parallelism() (underWay, window int) {
	if r.spec.Cumulative { // any worker must be able to replay all before its segment from the store
		return 1, 1
	}
	_, slots := r.pool.Size()
	slots = max(slots, 1)
	if r.record.GetJob().GetPlan() == pb.Plan_PLAN_CANDIDATES {
		// Each takes every slot. While one is being reduced, the others keep the workers busy.
		return pool.Depth + 1, windowPerSlot
	}
	return (pool.Depth + 1) * slots, windowPerSlot * slots // one more for each slot is being stored
}

// finishedEarly finds the segments beyond the watermark that an earlier run stored.
func (r *run) finishedEarly(ctx context.Context, watermark int) (map[int]bool, error) {
	early := map[int]bool{}
	if !r.resumed {
		return early, nil
	}
	return early, withStore(ctx, func() error {
		for key, err := range r.Store.Keys(ctx, jobFolder(r.record.GetFolder())) {
			if err != nil {
				return err
			}
			first, isSegment := parseSegmentKey(key)
			if !isSegment || first < watermark {
				continue
			}
			// One that a crash has damaged is simply searched again.
			if _, err = r.segment(ctx, r.record, first); errors.Is(err, spec.ErrUnavailable) {
				return err
			}
			early[first] = err == nil && r.Store.Sync(key) == nil
		}
		return nil
	})
}

// recordProgress writes each watermark to etcd, up to the last, which ends the job.
func (r *run) recordProgress(ctx context.Context, watermarks <-chan int, total int) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case watermark := <-watermarks:
			if watermark == total {
				return r.succeed(ctx, total)
			}
			if _, err := r.update(ctx, func(record *pb.JobRecord) { record.Job.Done = uint64(watermark) }); err != nil {
				return err
			}
		}
	}
}

func (r *run) finishSegment(ctx context.Context, first int, finished chan<- int) error {
	search := r.searchTargets
	if r.record.GetJob().GetPlan() == pb.Plan_PLAN_CANDIDATES {
		search = r.searchCandidates
	}
	targets := segmentRange(r.record, first)
	segment, err := search(ctx, targets)
	if err != nil {
		return err
	}
	if err := checkSegment(segment, targets); err != nil {
		return err
	}
	if err := withStore(ctx, func() error { return r.Store.Put(ctx, segmentKey(r.record.GetFolder(), first), segment) }); err != nil {
		return fmt.Errorf("storing results: %w; the job keeps what it has finished, and can be resumed", err)
	}
	r.targets.Add(float64(len(segment.GetResults())))
	select {
	case finished <- first:
	case <-ctx.Done():
	}
	return nil
}

func describe(targets *pb.Range) string {
	return fmt.Sprintf("the search of targets %d to %d", targets.GetFrom()+1, targets.GetTo())
}

// searchTargets has one worker run the greedy loop.
func (r *run) searchTargets(ctx context.Context, targets *pb.Range) (*pb.Segment, error) {
	response, err := pool.Run(ctx, r.crew, pool.Task[*pb.SearchTargetsResponse]{
		Name: describe(targets),
		Call: func(ctx context.Context, w pb.WorkerServiceClient, option grpc.CallOption) (*pb.SearchTargetsResponse, error) {
			return w.SearchTargets(ctx, &pb.SearchTargetsRequest{Task: r.task, Targets: targets}, option)
		},
	})
	return response.GetSegment(), err
}
