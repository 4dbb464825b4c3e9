package daemon

import (
	"context"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/graphsiege/graphsiege/coordinator"
	"github.com/graphsiege/graphsiege/internal/standalone"
	"github.com/graphsiege/graphsiege/internal/store"
	"github.com/graphsiege/graphsiege/worker"
)

// RunCoordinator runs a coordinator with the limits that config gives.
func RunCoordinator(ctx context.Context, s Server, external Etcd, storeLocation string, config coordinator.Config) error {
	e, err := s.open(role{clients: true, workers: true})
	if err != nil {
		return err
	}
	defer e.Close()
	if config.Etcd, err = external.connect(ctx, s.Log); err != nil {
		return err
	}
	defer config.Etcd.Close()
	if config.Store, err = store.Open(ctx, storeLocation); err != nil {
		return err
	}
	defer config.Store.Close()

	config.Address, config.Dialer, config.Metrics, config.Log = e.address, e.dialer, e.metrics, s.Log
	c := coordinator.New(config)
	return e.serve(ctx, c.Register, inBackground(c.Run))
}

// RunWorker runs a worker with the directory and limits that config gives. At shutdown it drains:
// it takes no more tasks, finishes those it has, and only then leaves etcd.
func RunWorker(ctx context.Context, s Server, external Etcd, slots int, config worker.CacheConfig) error {
	e, err := s.open(role{workers: true})
	if err != nil {
		return err
	}
	defer e.Close()
	config.Dialer, config.Metrics, config.Log = e.dialer, e.metrics, s.Log
	cache, err := worker.OpenCache(config)
	if err != nil {
		return err
	}
	defer cache.Close()
	etcd, err := external.connect(ctx, s.Log)
	if err != nil {
		return err
	}
	defer etcd.Close()

	keepThreadsSpare(slots)
	w := worker.New(worker.Config{Etcd: etcd, Address: e.address, Slots: slots, Cache: cache, Log: s.Log})
	defer inBackground(w.Run)()
	return e.serve(ctx, w.Register, func() {
		const etcdAnswersWithin = 2 * time.Second
		ctx, cancel := context.WithTimeout(context.Background(), etcdAnswersWithin)
		defer cancel()
		w.Drain(ctx)
	})
}

// RunStandalone runs every role in this process, and opens the coordinator to clients.
func RunStandalone(ctx context.Context, s Server, config standalone.Config) error {
	e, err := s.open(role{clients: true})
	if err != nil {
		return err
	}
	defer e.Close()
	config.Coordinator.Metrics, config.Cache.Metrics, config.Log = e.metrics, e.metrics, s.Log
	keepThreadsSpare(config.Workers)
	cluster, err := standalone.Start(ctx, config)
	if err != nil {
		return err
	}
	defer cluster.Close()
	return e.serve(ctx, cluster.Coordinator.Register, cluster.Leave)
}

// keepThreadsSpare lets Go run more threads than there are searches. With every thread busy it
// looks at the network only each 10 ms, and a small job would wait that long at every hop.
func keepThreadsSpare(slots int) {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), slots+1))
	}
}

// inBackground starts run, and returns a function that ends its context and waits for it.
func inBackground(run func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { run(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}
