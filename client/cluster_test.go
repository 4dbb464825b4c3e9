package client_test

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/test/bufconn"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/coordinator"
	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/rpcserver"
	"github.com/graphsiege/graphsiege/internal/standalone"
)

// No test opens a port: the addresses only tell cluster.connect whether to answer.
const (
	liveAddress = "localhost:1"
	deadAddress = "localhost:2"
	token       = "the-right-token"
)

var quiet = slog.New(slog.DiscardHandler)

// A cluster runs in this process, and its clients reach it through memory.
type cluster struct {
	*client.Client
	t        *testing.T
	dir      string
	limits   coordinator.Config
	listener atomic.Pointer[bufconn.Listener]
	stop     func()
}

// startCluster starts a cluster. Without workers, its jobs stay unfinished until a restart brings some.
func startCluster(t *testing.T, workers int) *cluster {
	t.Helper()
	return startLimitedCluster(t, workers, coordinator.Config{})
}

func startLimitedCluster(t *testing.T, workers int, limits coordinator.Config) *cluster {
	t.Helper()
	c := &cluster{t: t, dir: t.TempDir(), limits: limits, stop: func() {}}
	t.Cleanup(func() { c.stop() })
	c.restart(workers)
	c.Client = c.newClient(c.config())
	return c
}

// restart keeps the jobs, the artifacts and the clients.
func (c *cluster) restart(workers int) {
	c.t.Helper()
	c.stop()
	running, err := standalone.Start(c.t.Context(), standalone.Config{Dir: c.dir, Workers: workers, Coordinator: c.limits, Log: quiet})
	check(c.t, err)
	server := rpcserver.New(rpcserver.Config{Tokens: rpcserver.Tokens{Client: token}, Log: quiet})
	running.Coordinator.Register(server)
	listener := bufconn.Listen(64 << 10)
	c.listener.Store(listener)
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	c.stop = sync.OnceFunc(func() {
		server.Stop()
		check(c.t, errors.Join(<-served, running.Close()))
	})
}

func (c *cluster) connect(ctx context.Context, address string) (net.Conn, error) {
	if address != liveAddress {
		return nil, syscall.ECONNREFUSED
	}
	return c.listener.Load().DialContext(ctx)
}

func (c *cluster) config() client.Config {
	return client.Config{Addresses: []string{liveAddress}, Token: token, Connect: c.connect}
}

func (c *cluster) newClient(config client.Config) *client.Client {
	c.t.Helper()
	sdk, err := client.New(config)
	check(c.t, err)
	c.t.Cleanup(func() { check(c.t, sdk.Close()) })
	return sdk
}

// campaign uploads a generated graph, and returns an attack on all its nodes.
func (c *cluster) campaign(nodes int) client.Spec {
	c.t.Helper()
	g, err := generate.Graph(generate.Shape{Nodes: nodes, Edges: 3 * nodes, Classes: 3, Features: 8, Dense: true, Homophily: 0.8})
	check(c.t, err)
	artifact, err := c.Upload(c.t.Context(), spec.GraphArtifact, g.Encode())
	check(c.t, err)
	return client.Spec{Graph: artifact.Digest, Targets: client.Targets{Set: spec.All}, Budget: client.Budget{Flips: 2}}
}

func (c *cluster) submit(s client.Spec) *client.Job {
	c.t.Helper()
	job, err := c.Submit(c.t.Context(), s)
	check(c.t, err)
	return job
}

func (c *cluster) run(s client.Spec) []client.Result {
	c.t.Helper()
	return all(c.t, c.submit(s).Results(c.t.Context()))
}

// collect returns what a sequence yields before its first error, and that error.
func collect[T any](sequence iter.Seq2[T, error]) (items []T, err error) {
	for item, err := range sequence {
		if err != nil {
			return items, err
		}
		items = append(items, item)
	}
	return items, nil
}

func all[T any](t *testing.T, sequence iter.Seq2[T, error]) []T {
	t.Helper()
	items, err := collect(sequence)
	check(t, err)
	return items
}

func errorOf[T any](_ T, err error) error { return err }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func checkEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// checkCategory requires err to match want, and no other category.
func checkCategory(t *testing.T, what string, err, want error) {
	t.Helper()
	for _, category := range []error{
		client.ErrInvalid, client.ErrNotFound, client.ErrConflict, client.ErrExhausted,
		client.ErrUnauthenticated, client.ErrUnavailable, client.ErrAborted, context.Canceled,
	} {
		if errors.Is(err, category) != errors.Is(want, category) {
			t.Errorf("%s: the error is %q, want the category %q alone", what, err, want)
			return
		}
	}
}
