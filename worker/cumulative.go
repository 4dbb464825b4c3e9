package worker

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// A sequence is how far this worker has followed a cumulative job. It is only a cache: the stored
// segments rebuild it.
type sequence struct {
	problem *nettack.Problem
	inUse   *semaphore.Weighted
	// search has kept the flips of the targets before first, and those of results. It is nil if it
	// must start over.
	search *nettack.Cumulative
	first  int
	// results begin the segment at first, so that a task which is sent again goes on where it was.
	results [][]byte
}

// sequence gives the caller the job's sequence to itself, until release.
func (c *Cache) sequence(ctx context.Context, task *pb.Task) (_ *sequence, release func(), err error) {
	q, unpin, err := acquire(ctx, c.memory, keyOf(task, "sequence"), func(ctx context.Context, e *entry) (*sequence, error) {
		j, release, err := c.job(ctx, task, 0, 0)
		if err != nil {
			return nil, err
		}
		e.keep(release)
		const what = "a cumulative attack on this graph"
		bytes := nettack.CumulativeBytes(j.graph.Info(), j.flips())
		if err := c.memory.admit(what, j.wholeBytes+bytes); err != nil {
			return nil, err
		}
		return &sequence{problem: j.problem.Problem, inUse: semaphore.NewWeighted(1)}, e.charge(what, bytes)
	})
	if err != nil {
		return nil, nil, err
	}
	if err := q.inUse.Acquire(ctx, 1); err != nil {
		unpin()
		return nil, nil, err
	}
	return q, func() { q.inUse.Release(1); unpin() }, nil
}

// searchInSequence attacks a segment's targets on the graph that all before them left.
func (s service) searchInSequence(ctx context.Context, task *pb.Task, first int, targets []int32) (*pb.Segment, error) {
	q, release, err := s.Cache.sequence(ctx, task)
	if err != nil {
		return nil, err
	}
	defer release()
	err = q.moveTo(first, func(first int) (*pb.Segment, error) { return s.Cache.sources.fetchSegment(ctx, task, first) })
	if err != nil {
		return nil, err
	}
	return q.attack(ctx, s.Worker, targets)
}

// attack finishes the segment that the sequence has moved to.
func (q *sequence) attack(ctx context.Context, w *Worker, targets []int32) (*pb.Segment, error) {
	turns := w.takeTurns(cumulativeStepper{q.search})
	defer turns.leave()
	for len(q.results) < len(targets) {
		result, err := turns.attack(ctx, targets[len(q.results)])
		if err != nil {
			return nil, err
		}
		if err := q.keep(result); err != nil {
			return nil, err
		}
	}
	return &pb.Segment{Results: slices.Clip(q.results[:len(targets)])}, nil
}

// moveTo brings the sequence to the segment that starts at first, by replaying the stored results
// that it lacks.
func (q *sequence) moveTo(first int, fetch func(first int) (*pb.Segment, error)) error {
	if q.search == nil || first < q.first {
		q.search, q.first, q.results = nil, 0, nil // the old tables may go before the new are made
		q.search = q.problem.NewCumulative()
	}
	for q.first < first {
		if q.first+len(q.results) != first {
			stored, err := fetch(q.first)
			if err != nil {
				return fmt.Errorf("replaying earlier results: %w", err)
			}
			results := stored.GetResults()
			if len(results) < max(len(q.results), 1) || q.first+len(results) > first {
				return fmt.Errorf("the stored segments do not end at target %d", first)
			}
			for _, result := range results[len(q.results):] {
				if err := q.keep(result); err != nil {
					return err
				}
			}
		}
		q.first, q.results = q.first+len(q.results), nil
	}
	return nil
}

// keep takes the next target's result as a segment holds it, whether it is new or replayed.
func (q *sequence) keep(encoded []byte) error {
	result, err := wire.UnmarshalResult(encoded)
	if err == nil {
		err = q.search.Keep(result.Flips)
	}
	if err != nil {
		q.search = nil
		return err
	}
	q.results = append(q.results, encoded)
	return nil
}

// A cumulativeStepper needs no context, since each of its steps is short.
type cumulativeStepper struct{ search *nettack.Cumulative }

func (c cumulativeStepper) Open(_ context.Context, target int32) (nettack.Opening, error) {
	return c.search.Open(target), nil
}

func (c cumulativeStepper) Step(_ context.Context, q nettack.Query) (nettack.Candidate, error) {
	return c.search.Step(q)
}
