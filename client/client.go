// Package client is graphsiege's Go SDK. It uploads graphs to a cluster, submits attacks and
// audits, and streams their results.
//
// Calls ride out faults by themselves: they move between coordinators, repeat what is safe to
// repeat, and resume streams where they broke. An error matches one of the Err variables, or the
// context's error; test with [errors.Is].
package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// The categories of error.
var (
	// ErrInvalid marks a spec or file that no retry can fix.
	ErrInvalid = spec.ErrInvalid
	// ErrNotFound marks an unknown job, graph, surrogate or model.
	ErrNotFound = spec.ErrNotFound
	// ErrConflict marks a request that the present state forbids.
	ErrConflict = spec.ErrConflict
	// ErrExhausted marks a limit that was passed, a full store, or a graph that no worker can hold.
	ErrExhausted = spec.ErrExhausted
	// ErrUnauthenticated marks a missing or wrong token.
	ErrUnauthenticated = spec.ErrUnauthenticated
	// ErrUnavailable means that no coordinator could be reached in time. Jobs go on without their client.
	ErrUnavailable = spec.ErrUnavailable
	// ErrAborted marks a job that was cancelled, or that failed for a reason no other category covers.
	ErrAborted = spec.ErrAborted
)

// The types that most programs need. Package spec has the rest, and the constants.
type (
	// A Spec asks for an attack.
	Spec = spec.Spec
	// An Audit makes a Spec ask whether attacks carry over to trained models.
	Audit = spec.Audit
	// Targets says which nodes to attack.
	Targets = spec.Targets
	// A Budget is the most flips that one target may receive.
	Budget = spec.Budget
	// A Result is the attack on one target.
	Result = spec.Result
)

// DefaultPatience is how long a client waits for a cluster that it has lost.
const DefaultPatience = 2 * time.Minute

// Config says how to reach a cluster.
type Config struct {
	// Addresses are the coordinators, as host:port. Any that is up will do.
	Addresses []string
	Token     string
	// TLS, if set, is used for every address. Otherwise loopback is plain, and any other address
	// must present a certificate that the system trusts.
	TLS *tls.Config
	// Patience bounds how long a call is repeated while no coordinator answers. Zero means
	// [DefaultPatience]. A client that has never had an answer gives up within seconds.
	Patience time.Duration
	// Connect, if set, replaces TCP.
	Connect func(ctx context.Context, address string) (net.Conn, error)
}

// A Client is safe for concurrent use.
type Client struct {
	coordinators []coordinator
	patience     time.Duration
	preferred    atomic.Int64 // the coordinator that last answered
	answered     atomic.Bool
}

type coordinator struct {
	address   string
	conn      *grpc.ClientConn
	jobs      pb.JobServiceClient
	artifacts pb.ArtifactServiceClient
}

// New returns a client. It connects on first use.
func New(config Config) (*Client, error) {
	if len(config.Addresses) == 0 {
		return nil, spec.Invalidf("no coordinator's address was given")
	}
	c := &Client{patience: cmp.Or(config.Patience, DefaultPatience)}
	dialer := wire.Dialer{Token: config.Token, TLS: config.TLS, Connect: config.Connect}
	for _, address := range config.Addresses {
		conn, err := dialer.Dial(address)
		if err != nil {
			return nil, errors.Join(err, c.Close())
		}
		c.coordinators = append(c.coordinators, coordinator{address, conn, pb.NewJobServiceClient(conn), pb.NewArtifactServiceClient(conn)})
	}
	return c, nil
}

// Close ends the client's calls. Its jobs go on.
func (c *Client) Close() error {
	return errors.Join(wire.Each(c.coordinators, func(co coordinator) error { return co.conn.Close() })...)
}

// Status lists the cluster's members and unfinished jobs.
func (c *Client) Status(ctx context.Context) (spec.Cluster, error) {
	response, err := callJobs(ctx, c, pb.JobServiceClient.GetStatus, &pb.GetStatusRequest{})
	return wire.DecodeCluster(response), err
}
