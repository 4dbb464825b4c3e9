// Package standalone runs a whole cluster in one process: etcd, a coordinator and workers. They
// talk gRPC over memory, so the code is the same as on many machines, and no port is open.
package standalone

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
	"google.golang.org/grpc/test/bufconn"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/coordinator"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/membership"
	"github.com/graphsiege/graphsiege/internal/rpcserver"
	"github.com/graphsiege/graphsiege/internal/store"
	"github.com/graphsiege/graphsiege/internal/wire"
	"github.com/graphsiege/graphsiege/worker"
)

// MaxWorkers is far above the cores of any machine.
const MaxWorkers = 4096

// ErrInUse marks a directory that another process has open.
var ErrInUse = errors.New("directory in use")

// Config describes a cluster.
type Config struct {
	// Dir holds etcd's data, the workers' replicas and, by default, the store.
	Dir string
	// Store is another directory or an s3:// URL.
	Store string
	// Workers is the number of workers, of one slot each. With none, jobs can be read but do not run.
	Workers int
	// Coordinator and Cache give limits and metrics. The cluster fills in the rest.
	Coordinator coordinator.Config
	Cache       worker.CacheConfig
	Log         *slog.Logger
}

// A Cluster is running until it is closed.
type Cluster struct {
	Client      *client.Client
	Coordinator *coordinator.Coordinator

	listeners map[string]*bufconn.Listener
	leave     context.CancelFunc
	members   sync.WaitGroup
	closers   []func() error
}

// Start returns once the cluster is ready. Jobs that Dir holds unfinished go on.
func Start(ctx context.Context, config Config) (_ *Cluster, err error) {
	if config.Workers < 0 || config.Workers > MaxWorkers {
		return nil, spec.Invalidf("%d workers is outside 1 to %d", config.Workers, MaxWorkers)
	}
	c := &Cluster{listeners: map[string]*bufconn.Listener{}}
	var running context.Context
	running, c.leave = context.WithCancel(context.Background())
	defer func() {
		if err != nil {
			err = errors.Join(err, c.Close())
		}
	}()
	if err := c.lock(config.Dir); err != nil {
		return nil, err
	}
	server, err := startEtcd(ctx, filepath.Join(config.Dir, "etcd"))
	if err != nil {
		return nil, err
	}
	etcd := v3client.New(server.Server)
	c.onClose(func() error {
		_ = etcd.Close() // reports only that its context has ended
		server.Close()
		return nil
	})
	if err := membership.Forget(ctx, etcd); err != nil {
		return nil, err
	}
	files, err := store.Open(ctx, cmp.Or(config.Store, filepath.Join(config.Dir, "store")))
	if err != nil {
		return nil, err
	}
	c.onClose(files.Close)

	dialer := wire.Dialer{Token: rand.Text(), Connect: c.connect}
	config.Cache.Dir, config.Cache.Dialer, config.Cache.Log = config.Dir, dialer, config.Log
	cache, err := worker.OpenCache(config.Cache)
	if err != nil {
		return nil, err
	}
	c.onClose(cache.Close)

	own := &config.Coordinator
	own.Etcd, own.Store, own.Address, own.Dialer, own.Log = etcd, files, address(0), dialer, config.Log
	c.Coordinator = coordinator.New(*own)
	members := []rpcserver.Member{c.Coordinator}
	for i := range config.Workers {
		members = append(members, worker.New(worker.Config{Etcd: etcd, Address: address(i + 1), Slots: 1, Cache: cache, Log: config.Log}))
	}
	c.run(running, members, rpcserver.Config{Tokens: rpcserver.Tokens{Client: dialer.Token, Worker: dialer.Token}, Log: config.Log})

	if c.Client, err = client.New(client.Config{Addresses: []string{address(0)}, Token: dialer.Token, Connect: c.connect}); err != nil {
		return nil, err
	}
	c.onClose(c.Client.Close)
	for c.Coordinator.Workers() < config.Workers && ctx.Err() == nil { // a plan depends on their number
		time.Sleep(200 * time.Microsecond)
	}
	return c, ctx.Err()
}

// lock comes first, because a second etcd on the same directory would hang.
func (c *Cluster) lock(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); !locked {
		return cmp.Or(err, spec.Errorf(ErrInUse, "%w", spec.Errorf(spec.ErrConflict, "another graphsiege is using %s", dir)))
	}
	c.onClose(lock.Unlock)
	return nil
}

// address names a member. The port only tells the listeners in memory apart.
func address(member int) string { return fmt.Sprintf("localhost:%d", member) }

func (c *Cluster) connect(ctx context.Context, address string) (net.Conn, error) {
	return c.listeners[address].DialContext(ctx)
}

func (c *Cluster) run(ctx context.Context, members []rpcserver.Member, config rpcserver.Config) {
	for i := range members {
		c.listeners[address(i)] = bufconn.Listen(256 << 10)
	}
	for i, member := range members {
		server := rpcserver.New(config)
		member.Register(server)
		go server.Serve(c.listeners[address(i)]) //nolint:errcheck // a listener in memory cannot fail
		c.onClose(func() error { server.Stop(); return nil })
		c.members.Go(func() { member.Run(ctx) })
	}
}

func (c *Cluster) onClose(closer func() error) { c.closers = append(c.closers, closer) }

// Leave stops the jobs and ends the coordinator's streams, so that a server of it can shut down.
func (c *Cluster) Leave() {
	c.leave()
	c.members.Wait()
}

// Close stops the cluster. Its directory keeps every job as it stands.
func (c *Cluster) Close() (err error) {
	c.Leave()
	for _, closer := range slices.Backward(c.closers) {
		err = errors.Join(err, closer())
	}
	return err
}
