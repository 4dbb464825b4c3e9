package faults

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// progress records when a client saw a job advance.
type progress struct {
	mu       sync.Mutex
	done     int
	advances []time.Time
	// changed is closed, and replaced, at each advance and when the record ends.
	changed chan struct{}
	ended   bool
}

// record follows a job from before it is submitted, and past any cancellation, to its end.
func (p *progress) record(ctx context.Context, job *client.Job) {
	defer p.update(func() { p.ended = true })
	for again := true; again; time.Sleep(10 * time.Millisecond) {
		for info, err := range job.Watch(ctx) {
			again = errors.Is(err, client.ErrNotFound) || info.State == spec.Canceled
			p.update(func() {
				if info.Done > p.done {
					p.done, p.advances = info.Done, append(p.advances, time.Now())
				}
			})
		}
	}
}

func (p *progress) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *progress) now() (done int, ended bool, changed <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.done, p.ended, p.changed
}

// longestStall returns the longest wait for an advance since a moment. It is the
// longest and not the first, since work in flight can still land just after a fault.
func (p *progress) longestStall(from time.Time) (longest time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, advance := range p.advances {
		if advance.After(from) {
			longest, from = max(longest, advance.Sub(from)), advance
		}
	}
	return longest
}
