// Package pool runs tasks on a changing set of workers.
//
// A lost task is not a failed task: it runs again elsewhere. A late one is sent to another worker
// as well, and the first answer counts. A task fails only if its inputs are wrong, if no worker can hold
// them, or if it keeps taking its worker down.
package pool

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/internal/version"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// A Pool is the workers that a coordinator knows. It is safe for concurrent use.
type Pool struct {
	dialer wire.Dialer
	log    *slog.Logger
	tasks  *prometheus.CounterVec

	mu      sync.Mutex // also guards the workers and crews
	workers []*worker
	crews   map[*Crew]bool
}

type worker struct {
	member *pb.Member
	conn   *grpc.ClientConn
	client pb.WorkerServiceClient
	// listed ends when the worker's lease does. Calls to a paused worker end with it.
	listed context.Context
	unlist context.CancelFunc

	running int // tasks of all jobs
	resting bool
	trouble string // why it last had to rest, until a task succeeds
}

// New returns a pool without workers. The registerer may be nil.
func New(dialer wire.Dialer, log *slog.Logger, metrics prometheus.Registerer) *Pool {
	p := &Pool{dialer: dialer, log: log, crews: map[*Crew]bool{}}
	p.tasks = promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "graphsiege_tasks_total",
		Help: "Tasks sent to workers, by how they ended: done, failed, crashed, lost, deferred, refused or abandoned.",
	}, []string{"outcome"})
	promauto.With(metrics).NewGaugeFunc(
		prometheus.GaugeOpts{Name: "graphsiege_worker_slots", Help: "Searches that the usable workers can run at once."},
		func() float64 { _, slots := p.Size(); return float64(slots) })
	return p
}

// Update records that a worker has joined or changed or, if member is nil, has gone.
func (p *Pool) Update(id string, member *pb.Member) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.dispatch()
	switch i := slices.IndexFunc(p.workers, func(w *worker) bool { return w.member.GetId() == id }); {
	case i >= 0 && member != nil:
		p.workers[i].member = member
	case i >= 0:
		p.log.Info("worker left", "worker", id)
		p.workers[i].close()
		p.workers = slices.Delete(p.workers, i, i+1)
	case member != nil:
		conn, err := p.dialer.Dial(member.GetAddress())
		if err != nil {
			p.log.Warn("turning a worker away", "worker", id, "error", err)
			return
		}
		w := &worker{member: member, conn: conn, client: pb.NewWorkerServiceClient(conn)}
		w.listed, w.unlist = context.WithCancel(context.Background())
		p.workers = append(p.workers, w)
		if w.takesTasks() {
			p.log.Info("worker joined", "worker", id, "address", member.GetAddress(), "slots", member.GetSlots())
		} else {
			p.log.Warn("turning a worker away", "worker", id, "version", member.GetVersion(), "draining", member.GetDraining())
		}
	}
}

// Close drops every worker.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.workers {
		w.close()
	}
	p.workers = nil
}

func (w *worker) close() {
	w.unlist()
	_ = w.conn.Close() // fails only if closed twice
}

func (w *worker) takesTasks() bool {
	return !w.member.GetDraining() && w.member.GetVersion() == version.String()
}

func (w *worker) slots() int { return max(int(w.member.GetSlots()), 1) }

// Size counts the workers that take tasks, and their slots.
func (p *Pool) Size() (workers, slots int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range p.workers {
		if w.takesTasks() {
			workers++
			slots += w.slots()
		}
	}
	return workers, slots
}

// rest keeps tasks from a worker for a while. The caller holds the lock.
func (p *Pool) rest(w *worker, length time.Duration, trouble string) {
	if trouble != w.trouble {
		p.log.Warn("worker in trouble", "worker", w.member.GetId(), "error", trouble)
	}
	if w.trouble = trouble; w.resting {
		return
	}
	w.resting = true
	time.AfterFunc(length, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		w.resting = false
		p.dispatch()
	})
}

// dispatch hands out whatever has become free. The caller holds the lock.
func (p *Pool) dispatch() {
	for c := range p.crews {
		c.dispatch()
	}
}
