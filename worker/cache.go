package worker

import (
	"context"
	"log/slog"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/graphsiege/graphsiege/internal/wire"
)

// DefaultDiskBytes bounds the replicas on disk, unless the configuration says otherwise.
const DefaultDiskBytes = 100e9

// CacheConfig describes a cache.
type CacheConfig struct {
	// Dir holds the replicas. No other process may use it.
	Dir string
	// MemoryBytes bounds the graphs and tables in memory. Zero means three quarters of what the
	// container, or else the machine, has.
	MemoryBytes int64
	// DiskBytes bounds the replicas in Dir. Zero means [DefaultDiskBytes].
	DiskBytes int64
	// Dialer reaches the coordinators.
	Dialer wire.Dialer
	// Metrics may be nil.
	Metrics prometheus.Registerer
	Log     *slog.Logger
}

// A Cache holds replicas on disk, and graphs, tables and jobs in memory. Jobs on the same graph and
// surrogate share them.
type Cache struct {
	memory   *memory
	replicas *replicas
	sources  *sources
	stop     context.CancelFunc
}

// OpenCache opens a cache, with the replicas that an earlier process left in its directory.
func OpenCache(c CacheConfig) (*Cache, error) {
	if c.MemoryBytes == 0 {
		total, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
		if err != nil {
			return nil, err
		}
		c.MemoryBytes = int64(total / 4 * 3)
	}
	sources := &sources{dialer: c.Dialer}
	replicas, err := openReplicas(c, sources)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	memory := &memory{ctx: ctx, limit: c.MemoryBytes, entries: map[string]*entry{}}
	promauto.With(c.Metrics).NewGaugeFunc(
		prometheus.GaugeOpts{Name: "graphsiege_worker_cache_bytes", Help: "Memory that graphs, tables and jobs take."},
		func() float64 { return float64(memory.usage()) })
	return &Cache{memory: memory, replicas: replicas, sources: sources, stop: stop}, nil
}

// Close releases everything. No task may be running.
func (c *Cache) Close() error {
	c.stop()
	c.memory.loading.Wait()
	for c.memory.dropOldest() {
	}
	return c.replicas.close()
}
