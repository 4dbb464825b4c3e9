// Package daemon runs the long-lived processes: a coordinator, a worker, or all roles in one.
// Each returns nil once its context has ended and it has shut down in good order.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"strconv"
	"time"

	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/internal/credentials"
	"github.com/graphsiege/graphsiege/internal/rpcserver"
	"github.com/graphsiege/graphsiege/internal/wire"
)

// Server holds the options that every role has.
type Server struct {
	Listen string
	// Advertise is where peers reach the server. It defaults to where it listens, with this
	// machine's name in place of a wildcard.
	Advertise string
	// MetricsListen, if set, is where /metrics and /healthz are served.
	MetricsListen string

	TLS                        credentials.TLSFiles
	MutualTLS                  bool
	TokenFile, WorkerTokenFile string

	// Grace is how long calls in flight may go on at shutdown.
	Grace time.Duration
	Log   *slog.Logger
}

// An endpoint is a server whose ports are open, but not yet answering.
type endpoint struct {
	Server
	security
	address          string
	rpcs, operations net.Listener // operations may be nil
	// metrics is our own registry, as etcd fills the default one.
	metrics *prometheus.Registry
}

func (s Server) open(r role) (_ *endpoint, err error) {
	for _, address := range []string{s.Listen, cmp.Or(s.Advertise, s.Listen), cmp.Or(s.MetricsListen, s.Listen)} {
		if err := wire.CheckAddress(address); err != nil {
			return nil, err
		}
	}
	e := &endpoint{Server: s, metrics: prometheus.NewRegistry()}
	e.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	if e.security, err = s.secure(r); err != nil {
		return nil, err
	}
	if e.rpcs, err = net.Listen("tcp", s.Listen); err != nil {
		return nil, err
	}
	if s.MetricsListen != "" {
		e.operations, err = net.Listen("tcp", s.MetricsListen)
	}
	if err == nil {
		e.address, err = s.advertised(e.rpcs.Addr().(*net.TCPAddr))
	}
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

func (s Server) advertised(bound *net.TCPAddr) (_ string, err error) {
	if s.Advertise != "" {
		return s.Advertise, nil
	}
	host, _, _ := net.SplitHostPort(s.Listen) // as typed, since a certificate may name it
	if bound.IP.IsUnspecified() {
		host, err = os.Hostname()
	}
	return net.JoinHostPort(host, strconv.Itoa(bound.Port)), err
}

// Close frees the ports, if serving has not.
func (e *endpoint) Close() error {
	for _, listener := range []net.Listener{e.rpcs, e.operations} {
		if listener != nil {
			_ = listener.Close()
		}
	}
	return nil
}

// serve answers until ctx ends or a port fails. It then calls leave, and lets calls in flight finish.
func (e *endpoint) serve(ctx context.Context, register func(grpc.ServiceRegistrar), leave func()) error {
	calls := grpcprom.NewServerMetrics(grpcprom.WithServerHandlingTimeHistogram())
	e.metrics.MustRegister(calls)
	server := rpcserver.New(rpcserver.Config{Tokens: e.security.tokens, TLS: e.server, Metrics: calls, Log: e.Log})
	register(server)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return server.Serve(e.rpcs) })
	e.Log.Info("listening", "address", e.rpcs.Addr().String(), "tls", e.server != nil)
	stopOperations := func() error { return nil }
	if e.operations != nil {
		stopOperations = e.serveOperations(group)
	}
	<-ctx.Done()
	e.Log.Info("shutting down")
	leave()
	server.Shutdown(e.Grace)
	return errors.Join(stopOperations(), group.Wait())
}
