// Package worker does a cluster's computing: it trains surrogates and searches for flips.
//
// A worker holds nothing that a request cannot rebuild. Each task names its graph, surrogate and
// spec; the worker fetches what it lacks through the coordinator, and keeps it in a bounded [Cache].
package worker

import (
	"context"
	"log/slog"
	"sync"

	clientv3 "go.etcd.io/etcd/client/v3"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/internal/membership"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// Config describes a worker.
type Config struct {
	Etcd *clientv3.Client
	// Address is where coordinators reach the worker.
	Address string
	// Slots is how many searches it runs at once.
	Slots int
	// Cache may be shared by the workers of one process.
	Cache *Cache
	Log   *slog.Logger
}

// A Worker serves tasks.
type Worker struct {
	Config
	slots    *semaphore.Weighted
	draining chan struct{}
	drained  chan struct{}
}

// New returns a worker that has yet to join its cluster.
func New(c Config) *Worker {
	return &Worker{Config: c, slots: semaphore.NewWeighted(int64(c.Slots)), draining: make(chan struct{}), drained: make(chan struct{})}
}

// Register adds the worker's service to a server.
func (w *Worker) Register(server grpc.ServiceRegistrar) {
	pb.RegisterWorkerServiceServer(server, service{Worker: w})
}

// Run keeps the worker listed in etcd until ctx ends.
func (w *Worker) Run(ctx context.Context) {
	member := membership.NewMember(w.Address)
	member.Slots = uint32(w.Slots)
	w.Log.Info("worker joining", "id", member.GetId(), "address", w.Address, "slots", w.Slots, "version", member.GetVersion())
	membership.Join(ctx, w.Etcd, w.Log, member, w.draining, sync.OnceFunc(func() { close(w.drained) }))
}

// Drain asks coordinators to send no more tasks, and returns once etcd knows or ctx ends. Call it
// once, while Run is running; then let the server finish the tasks in flight.
func (w *Worker) Drain(ctx context.Context) {
	close(w.draining)
	select {
	case <-w.drained:
	case <-ctx.Done():
	}
}
