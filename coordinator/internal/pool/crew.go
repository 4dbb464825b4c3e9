package pool

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/graphsiege/graphsiege/internal/version"
)

// Depth is how many tasks a job may have at a worker for each slot. With one waiting behind the
// one that runs, a slot never idles for a round trip.
const Depth = 2

// A Crew is one job's share of the pool. Every crew may have the same number of tasks at each
// worker, which takes them in turns, so jobs share the cluster equally whatever their size.
type Crew struct {
	pool     *Pool
	running  map[*worker]int
	refusals map[*worker]error
	able     *worker // the last to finish a task
	queue    []chan grant
	typical  time.Duration // a moving mean of the tasks' times
	progress time.Time     // when a task last succeeded, or the crew was formed
}

// A grant is a place at a worker, or the reason why there will be none.
type grant struct {
	worker *worker
	err    error
}

// NewCrew returns a crew, which must be closed once its tasks have returned.
func (p *Pool) NewCrew() *Crew {
	c := &Crew{pool: p, running: map[*worker]int{}, refusals: map[*worker]error{}, progress: time.Now()}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.crews[c] = true
	return c
}

// Close dissolves the crew.
func (c *Crew) Close() {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	delete(c.pool.crews, c)
}

// Waiting says why the crew has been unable to work for some time, or returns "".
func (c *Crew) Waiting() string {
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	const noticeable = 500 * time.Millisecond
	if time.Since(c.progress) < noticeable {
		return ""
	}
	reason := "no workers have joined"
	for _, w := range c.pool.workers {
		switch {
		case w.member.GetVersion() != version.String():
			reason = fmt.Sprintf("no usable workers: %s runs version %s, and the coordinator %s", w.member.GetAddress(), w.member.GetVersion(), version.String())
		case w.member.GetDraining():
			reason = fmt.Sprintf("no usable workers: %s is draining", w.member.GetAddress())
		case c.refusals[w] != nil:
			reason = fmt.Sprintf("no usable workers: %s: %s", w.member.GetAddress(), c.refusals[w])
		case w.trouble != "":
			reason = fmt.Sprintf("no usable workers: %s: %s", w.member.GetAddress(), w.trouble)
		default:
			return ""
		}
	}
	return reason
}

// await waits, first come first served, for a place at a worker.
func (c *Crew) await(ctx context.Context) (*worker, error) {
	granted := make(chan grant, 1)
	c.pool.mu.Lock()
	c.queue = append(c.queue, granted)
	c.dispatch()
	c.pool.mu.Unlock()
	select {
	case g := <-granted:
		return g.worker, g.err
	case <-ctx.Done():
	}
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	if i := slices.Index(c.queue, granted); i >= 0 {
		c.queue = slices.Delete(c.queue, i, i+1)
	} else if g := <-granted; g.worker != nil {
		c.vacate(g.worker)
	}
	return nil, ctx.Err()
}

// The caller of the methods below holds the pool's lock.

func (c *Crew) dispatch() {
	for len(c.queue) > 0 {
		g := grant{worker: c.occupy(Depth)}
		if g.worker == nil {
			if g.err = c.refusedByAll(); g.err == nil {
				return
			}
		}
		c.queue[0] <- g
		c.queue = c.queue[1:]
	}
}

// occupy takes a place at the least busy worker that has fewer than depth of the crew's tasks for
// each slot. It returns nil if there is none.
func (c *Crew) occupy(depth int, except ...*worker) *worker {
	var best *worker
	for _, w := range c.pool.workers {
		if slices.Contains(except, w) || w.resting || best != nil && w.running*best.slots() >= best.running*w.slots() {
			continue
		}
		if c.running[w] < depth*w.slots() && c.refusals[w] == nil && w.takesTasks() {
			best = w
		}
	}
	if best != nil {
		best.running++
		c.running[best]++
	}
	return best
}

func (c *Crew) vacate(w *worker) {
	w.running--
	if c.running[w]--; c.running[w] == 0 {
		delete(c.running, w)
	}
	c.dispatch()
}

// refusedByAll returns a refusal if there are workers, and each has refused the job. If one that
// could hold it has gone, the job waits instead: pre-empted machines come back.
func (c *Crew) refusedByAll() (refusal error) {
	if c.able != nil && c.refusals[c.able] == nil {
		return nil
	}
	for _, w := range c.pool.workers {
		if w.takesTasks() {
			if c.refusals[w] == nil {
				return nil
			}
			refusal = fmt.Errorf("no worker can hold this job: %w", c.refusals[w])
		}
	}
	return refusal
}
