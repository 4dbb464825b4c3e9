package worker

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/internal/wire"
)

// turnLength is how long a task keeps its slot while others wait. It is short, so that a job of
// one target does not queue behind a campaign.
const turnLength = 2 * time.Millisecond

// A stepper is an [attack.Search] or a [cumulativeStepper].
type stepper interface {
	Open(ctx context.Context, target int32) (nettack.Opening, error)
	Step(context.Context, nettack.Query) (nettack.Candidate, error)
}

// A turnTaker is a search that shares the worker's slots with other tasks, round robin.
type turnTaker struct {
	search stepper
	slots  *semaphore.Weighted
	since  time.Time // when it took its slot; zero while it has none
}

// takeTurns returns a search that must leave its slot when it is done.
func (w *Worker) takeTurns(search stepper) *turnTaker {
	return &turnTaker{search: search, slots: w.slots}
}

// take returns once the task holds a slot whose turn is not over.
func (t *turnTaker) take(ctx context.Context) error {
	if !t.since.IsZero() && time.Since(t.since) < turnLength {
		return nil
	}
	t.leave()
	if err := t.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	t.since = time.Now()
	return nil
}

func (t *turnTaker) leave() {
	if !t.since.IsZero() {
		t.slots.Release(1)
		t.since = time.Time{}
	}
}

func (t *turnTaker) open(ctx context.Context, target int32) (nettack.Opening, error) {
	if err := t.take(ctx); err != nil {
		return nettack.Opening{}, err
	}
	return t.search.Open(ctx, target)
}

// run runs the greedy loop for one target.
func (t *turnTaker) run(ctx context.Context, target int32) (nettack.Opening, error) {
	opening, err := t.open(ctx, target)
	if err != nil {
		return opening, err
	}
	ends, err := nettack.Attack(ctx, t, []nettack.Opening{opening})
	if err != nil {
		return opening, err
	}
	return ends[0], nil
}

// attack is run, with the result as a segment holds it.
func (t *turnTaker) attack(ctx context.Context, target int32) ([]byte, error) {
	end, err := t.run(ctx, target)
	if err != nil {
		return nil, err
	}
	return wire.MarshalResult(end.Result)
}

// Best implements [nettack.Searcher].
func (t *turnTaker) Best(ctx context.Context, queries []nettack.Query) ([]nettack.Candidate, error) {
	candidates := make([]nettack.Candidate, len(queries))
	for i, q := range queries {
		err := t.take(ctx)
		if err != nil {
			return nil, err
		}
		if candidates[i], err = t.search.Step(ctx, q); err != nil {
			return nil, err
		}
	}
	return candidates, nil
}
