package worker

import (
	"os"

	"github.com/graphsiege/graphsiege/engine/spec"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// guarded runs a task, and withholds its outcome if its graph's replica was written to meanwhile.
// A mapping shows such writes at once, long after the file was verified.
func (c *Cache) guarded(task *pb.Task, run func() error) (err error) {
	era := c.era(task)
	defer func() {
		if c.era(task) != era {
			_ = recover() // a graph that changes underfoot may well cause a panic
			err = spec.Errorf(spec.ErrUnavailable, "a cached replica was changed while in use")
		}
	}()
	return run()
}

// era counts the changed replicas found so far, after a look at the task's. All that was loaded
// in an earlier era is suspect, and is never handed out again.
func (c *Cache) era(task *pb.Task) int {
	r, path := c.replicas, c.replicas.path(task.GetGraph())
	r.mu.Lock()
	defer r.mu.Unlock()
	if verified := r.verified[path]; verified != nil {
		if now, err := os.Stat(path); err == nil && (now.Size() != verified.Size() || !now.ModTime().Equal(verified.ModTime())) {
			_ = r.discardCorrupt(path) // if it stays, it fails its next check
			delete(r.verified, path)
			r.changed++
			c.memory.forgetAll()
		}
	}
	return r.changed
}

// setVerified records the state in which a file was verified or, given nil, that it is being replaced.
func (r *replicas) setVerified(path string, info os.FileInfo) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.verified[path] = info; info == nil {
		delete(r.verified, path)
	}
}
