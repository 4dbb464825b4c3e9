package pool

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
)

// An outcome is how an attempt ended. Only the first two end the task.
type outcome string

const (
	done      outcome = "done"
	failed    outcome = "failed"    // it would on any worker
	crashedOn outcome = "crashed"   // the worker went down while it ran
	lost      outcome = "lost"      // the worker had gone before, or went on purpose
	deferred  outcome = "deferred"  // the worker cannot run it now
	refused   outcome = "refused"   // the worker cannot hold the job
	abandoned outcome = "abandoned" // another attempt won, or the job ended
)

// judge classes the end of an attempt, and draws the lesson for its worker. The caller holds the
// pool's lock.
func (c *Crew) judge(w *worker, err error, started bool, took time.Duration) outcome {
	switch {
	case err == nil:
		const memory = 8 // tasks
		c.typical += (took - c.typical) / memory
		c.progress, c.able, w.trouble = time.Now(), w, ""
		return done
	case errors.Is(err, wire.ErrConnectionLost):
		c.pool.rest(w, restLength, err.Error())
		if started && !w.member.GetDraining() {
			return crashedOn
		}
		return lost
	case errors.Is(err, spec.ErrUnavailable), errors.Is(err, spec.ErrUnauthenticated), errors.Is(err, context.Canceled):
		c.pool.rest(w, restLength, err.Error())
		return deferred
	case errors.Is(err, spec.ErrExhausted):
		c.refusals[w] = err
		return refused
	default:
		return failed
	}
}

// lateness is how long a task may take before it is sent to another worker.
func (c *Crew) lateness() time.Duration {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	return max(minLateness, lateFactor*c.typical)
}

// understudy takes a place at an idle worker for a task that is late on others, or returns nil.
func (c *Crew) understudy(late []*worker) *worker {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	idle := c.occupy(1, late...)
	if idle != nil {
		for _, w := range late { // it may be paused; new tasks should not queue there too
			c.pool.rest(w, 2*minLateness, w.trouble)
		}
	}
	return idle
}

// avoid trades a place at one of those addresses for a place elsewhere, if there is one. A task
// must not take the blame for a single machine that keeps going down.
func (c *Crew) avoid(addresses []string, granted *worker) *worker {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	trusted := func(w *worker) bool { return !slices.Contains(addresses, w.member.GetAddress()) }
	if trusted(granted) {
		return granted
	}
	other := c.occupy(Depth+1, slices.DeleteFunc(slices.Clone(c.pool.workers), trusted)...)
	if other == nil {
		return granted
	}
	c.vacate(granted)
	return other
}
