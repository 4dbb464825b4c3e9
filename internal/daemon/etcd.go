package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/credentials"
	"github.com/graphsiege/graphsiege/internal/membership"
	"github.com/graphsiege/graphsiege/internal/wire"
)

// Etcd says how to reach an external etcd.
type Etcd struct {
	// URLs are those of its members. One without a scheme is https if TLS is given, and else http.
	URLs []string
	TLS  credentials.TLSFiles
}

// endpoints checks that nobody on the network can write to etcd. Whoever can, can list a false
// worker, and so receive the workers' token and every graph.
func (e Etcd) endpoints() ([]string, error) {
	if len(e.URLs) == 0 {
		return nil, spec.Invalidf("--etcd is required: give the URLs of etcd's members")
	}
	scheme := "http"
	if e.TLS != (credentials.TLSFiles{}) || strings.HasPrefix(strings.TrimSpace(e.URLs[0]), "https://") {
		scheme = "https"
	}
	var endpoints []string
	for _, given := range e.URLs {
		if given = strings.TrimSpace(given); !strings.Contains(given, "://") {
			given = scheme + "://" + given
		}
		switch u, err := url.Parse(given); {
		case err != nil || u.Port() == "" || u.User != nil:
			return nil, spec.Invalidf("--etcd takes URLs of the form %s://host:port", scheme)
		case u.Scheme != scheme:
			return nil, spec.Invalidf("the etcd URL %s must be %s, to match the other etcd options", given, scheme)
		case !wire.IsLoopback(u.Host) && e.TLS.Cert == "":
			return nil, spec.Invalidf("refusing an unprotected etcd at %s: use https with --etcd-cert and --etcd-key, and run etcd with --client-cert-auth", given)
		default:
			endpoints = append(endpoints, scheme+"://"+u.Host)
		}
	}
	return endpoints, nil
}

// etcdPatience lets servers start together with etcd.
const etcdPatience = 15 * time.Second

func (e Etcd) connect(ctx context.Context, log *slog.Logger) (*clientv3.Client, error) {
	endpoints, err := e.endpoints()
	if err != nil {
		return nil, err
	}
	tlsConfig, err := e.TLS.Config()
	if err != nil {
		return nil, err
	}
	etcd, err := clientv3.New(clientv3.Config{
		Endpoints:            endpoints,
		TLS:                  tlsConfig,
		DialKeepAliveTime:    wire.PingInterval,
		DialKeepAliveTimeout: wire.PingTimeout,
		DialOptions:          []grpc.DialOption{wire.QuickReconnect()},
		Logger:               zap.NewNop(),
	})
	if err != nil {
		return nil, err
	}
	if err := awaitAnswer(ctx, etcd); err != nil {
		_ = etcd.Close()
		return nil, fmt.Errorf("no answer from %s; check the URLs and certificates, and that etcd has a quorum: %w", strings.Join(endpoints, ", "), err)
	}
	if err := membership.AvoidSilentMembers(etcd, log); err != nil {
		_ = etcd.Close()
		return nil, err
	}
	return etcd, nil
}

// awaitAnswer makes a call, since the client connects lazily.
func awaitAnswer(ctx context.Context, etcd *clientv3.Client) error {
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		if _, err := membership.Get(ctx, etcd, membership.Root); err == nil || ctx.Err() != nil || time.Since(start) > etcdPatience {
			return err
		}
	}
}
