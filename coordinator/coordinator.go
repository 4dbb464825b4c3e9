// Package coordinator plans jobs, scatters their tasks over workers, reduces the answers and
// records them. It computes nothing itself.
//
// A coordinator has no state of its own: small records are in etcd, and files in the store. So
// every coordinator serves the whole API, and the elected one also runs the jobs. When it is lost,
// the next takes each job up at its last durable result.
package coordinator

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/coordinator/internal/ledger"
	"github.com/graphsiege/graphsiege/coordinator/internal/pool"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/membership"
	"github.com/graphsiege/graphsiege/internal/store"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// The limits of a coordinator, unless its configuration says otherwise.
const (
	DefaultMaxUploadBytes = 256e9
	DefaultMaxJobs        = 10_000
)

// Config describes a coordinator.
type Config struct {
	Etcd  *clientv3.Client
	Store *store.Store
	// Address is where workers reach the coordinator.
	Address string
	// Dialer reaches the workers.
	Dialer wire.Dialer
	// MaxUploadBytes bounds one artifact. Zero means [DefaultMaxUploadBytes].
	MaxUploadBytes int64
	// MaxJobs bounds the jobs that have not ended. Zero means [DefaultMaxJobs].
	MaxJobs int
	// Metrics may be nil.
	Metrics prometheus.Registerer
	Log     *slog.Logger
}

// A Coordinator serves the API and, while it leads, runs the jobs.
type Coordinator struct {
	Config
	ledger *ledger.Ledger
	pool   *pool.Pool

	// serving ends with Run, and ends the streams that would otherwise hold up a shutdown.
	serving     context.Context
	stopServing context.CancelFunc

	leading prometheus.Gauge
	targets prometheus.Counter
	jobs    *prometheus.CounterVec
}

// New returns a coordinator that has yet to join its cluster.
func New(config Config) *Coordinator {
	config.MaxUploadBytes, config.MaxJobs = cmp.Or(config.MaxUploadBytes, DefaultMaxUploadBytes), cmp.Or(config.MaxJobs, DefaultMaxJobs)
	metrics := promauto.With(config.Metrics)
	c := &Coordinator{
		Config:  config,
		ledger:  ledger.New(config.Etcd),
		pool:    pool.New(config.Dialer, config.Log, config.Metrics),
		leading: metrics.NewGauge(prometheus.GaugeOpts{Name: "graphsiege_leader", Help: "1 while this coordinator runs the jobs."}),
		targets: metrics.NewCounter(prometheus.CounterOpts{Name: "graphsiege_targets_total", Help: "Targets whose results this coordinator has computed and stored."}),
		jobs:    metrics.NewCounterVec(prometheus.CounterOpts{Name: "graphsiege_jobs_total", Help: "Jobs that this coordinator ran to an end."}, []string{"state"}),
	}
	c.serving, c.stopServing = context.WithCancel(context.Background())
	return c
}

// Register adds the coordinator's services to a server.
func (c *Coordinator) Register(server grpc.ServiceRegistrar) {
	pb.RegisterJobServiceServer(server, jobService{Coordinator: c})
	pb.RegisterArtifactServiceServer(server, artifactService{Coordinator: c})
	pb.RegisterReplicaServiceServer(server, replicaService{Coordinator: c})
}

// Run follows the workers and stands for election until ctx ends. It then resigns, and sends the
// clients of its streams to another coordinator.
func (c *Coordinator) Run(ctx context.Context) {
	defer c.stopServing()
	defer c.pool.Close()
	member := membership.NewMember(c.Address)
	c.Log.Info("coordinator joining", "id", member.GetId(), "address", c.Address, "version", member.GetVersion())
	var following sync.WaitGroup
	following.Go(func() { membership.FollowWorkers(ctx, c.Etcd, c.pool.Update) })
	membership.Lead(ctx, c.Etcd, c.Log, member, c.lead)
	following.Wait()
}

// Workers counts the workers that the coordinator can give tasks to.
func (c *Coordinator) Workers() int {
	workers, _ := c.pool.Size()
	return workers
}

// untilShutdown returns a context for a stream that may stay open for days.
func (c *Coordinator) untilShutdown(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(c.serving, func() { cancel(spec.Errorf(spec.ErrUnavailable, "the coordinator is shutting down")) })
	return ctx, func() { stop(); cancel(nil) }
}
