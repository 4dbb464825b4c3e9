package worker

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// A chore is long work that tasks share. Unlike a load, it is done by one of them, so it takes turns
// at the slots and ends with its job. If that task gives up, the next starts over.
type chore[V any] struct {
	value V
	done  bool
	busy  *semaphore.Weighted
	entry *entry
}

func newChore[V any](e *entry, value V) *chore[V] {
	return &chore[V]{value: value, busy: semaphore.NewWeighted(1), entry: e}
}

// finish returns once the work is done. The caller must hold no slot, which the doer may be waiting for.
func (c *chore[V]) finish(ctx context.Context, work func() error) error {
	if err := c.busy.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.busy.Release(1)
	if c.done {
		return nil
	}
	err := work()
	c.done = err == nil
	return err
}
