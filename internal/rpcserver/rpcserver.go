// Package rpcserver makes the gRPC servers of coordinators and workers: tokens, validation, error
// codes, limits, health, reflection and metrics.
package rpcserver

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"runtime/debug"
	"time"

	"buf.build/go/protovalidate"
	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	validation "github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/protovalidate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"

	"github.com/graphsiege/graphsiege/internal/wire"
)

// Config describes a server.
type Config struct {
	Tokens Tokens
	// TLS is nil for a plain server.
	TLS *tls.Config
	// Metrics may be nil.
	Metrics *grpcprom.ServerMetrics
	Log     *slog.Logger
}

// A Server is a gRPC server that answers nothing but health checks without a token.
type Server struct {
	*grpc.Server
	health *health.Server
}

// New returns a server with health and reflection, ready for its other services.
func New(c Config) *Server {
	unary := []grpc.UnaryServerInterceptor{
		func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (_ any, err error) {
			defer finish(c.Log, &err)
			return handle(ctx, request)
		},
		validation.UnaryServerInterceptor(protovalidate.GlobalValidator),
	}
	stream := []grpc.StreamServerInterceptor{
		func(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) (err error) {
			defer finish(c.Log, &err)
			return handle(service, stream)
		},
		validation.StreamServerInterceptor(protovalidate.GlobalValidator),
	}
	options := []grpc.ServerOption{
		// A tap runs before the request is read, so a stranger cannot make the server buffer one.
		grpc.InTapHandle(c.Tokens.admit),
		grpc.MaxRecvMsgSize(wire.MaxMessageBytes),
		grpc.StaticStreamWindowSize(wire.WindowBytes),
		grpc.StaticConnWindowSize(4 * wire.WindowBytes),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: wire.PingInterval / 2, PermitWithoutStream: true}),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 6 * wire.PingInterval, Timeout: 6 * wire.PingTimeout}),
		grpc.WaitForHandlers(true), // they may be reading a mapping that is about to go
	}
	if c.Metrics != nil {
		options = append(options,
			grpc.ChainUnaryInterceptor(c.Metrics.UnaryServerInterceptor()),
			grpc.ChainStreamInterceptor(c.Metrics.StreamServerInterceptor()))
	}
	options = append(options, grpc.ChainUnaryInterceptor(unary...), grpc.ChainStreamInterceptor(stream...))
	if c.TLS != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(c.TLS)))
	}
	s := &Server{Server: grpc.NewServer(options...), health: health.NewServer()}
	healthpb.RegisterHealthServer(s, s.health)
	reflection.Register(s)
	return s
}

// finish turns a handler's error into a status, and its panic into an error: one bad task must not
// take down the others.
func finish(log *slog.Logger, err *error) {
	if cause := recover(); cause != nil {
		log.Error("a handler panicked", "cause", cause, "stack", string(debug.Stack()))
		*err = fmt.Errorf("internal error: %v", cause)
	}
	if *err = wire.EncodeError(*err); status.Code(*err) == codes.InvalidArgument {
		// A broken rule's details repeat its message over dozens of lines of grpcurl's output.
		*err = status.Error(codes.InvalidArgument, status.Convert(*err).Message())
	}
}

// Serve answers on the listener until the server is shut down, which is no error.
func (s *Server) Serve(listener net.Listener) error {
	if err := s.Server.Serve(listener); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

// Shutdown takes no more calls, and gives those in flight until the grace is over.
func (s *Server) Shutdown(grace time.Duration) {
	s.health.Shutdown()
	defer time.AfterFunc(grace, s.Stop).Stop()
	s.GracefulStop()
}

// A Member is a coordinator or a worker.
type Member interface {
	// Register adds its services to a server.
	Register(grpc.ServiceRegistrar)
	// Run keeps it in its cluster until the context ends.
	Run(context.Context)
}
