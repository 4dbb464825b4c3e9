package membership

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
)

const (
	leaseLength   = LeaseSeconds * time.Second
	renewInterval = time.Second
	// renewAgainAfter is how long a renewal may stay unanswered before another is sent beside it.
	renewAgainAfter = 400 * time.Millisecond
)

var errLeaseEnded = errors.New("the lease ended")

// withLeases calls hold with one lease after another, until ctx ends. The context that it passes
// ends with the lease.
func withLeases(ctx context.Context, etcd *clientv3.Client, log *slog.Logger, hold func(context.Context, clientv3.LeaseID) error) {
	keepTrying(ctx, func() {
		if err := withLease(ctx, etcd, hold); ctx.Err() == nil {
			log.Warn("lost its place in etcd; joining again", "error", err)
		}
	})
}

func withLease(ctx context.Context, etcd *clientv3.Client, hold func(context.Context, clientv3.LeaseID) error) error {
	grantCtx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	lease, err := etcd.Grant(grantCtx, LeaseSeconds)
	if err != nil {
		return err
	}
	defer func() {
		// Revoking makes the member's keys go at once. If that fails, they expire.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
		defer cancel()
		_, _ = etcd.Revoke(ctx, lease.ID)
	}()

	var renewing sync.WaitGroup
	defer renewing.Wait()
	ctx, end := context.WithCancel(ctx)
	defer end()
	renewing.Go(func() {
		defer end()
		keepAlive(ctx, etcd, lease.ID)
	})
	return hold(ctx, lease.ID)
}

// keepAlive renews a lease until it is lost or ctx ends. Each renewal is a call of its own, and so
// goes to the next member of etcd. The client's KeepAlive stays with one member, and would lose
// every lease if that one froze.
func keepAlive(ctx context.Context, etcd *clientv3.Client, lease clientv3.LeaseID) {
	var calls sync.WaitGroup
	defer calls.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answers := make(chan error)
	next, expiry := time.NewTimer(renewInterval), time.NewTimer(leaseLength)
	for {
		select {
		case <-ctx.Done():
			return
		case <-expiry.C:
			return
		case <-next.C:
			next.Reset(renewAgainAfter)
			calls.Go(func() {
				ctx, cancel := context.WithTimeout(ctx, leaseLength)
				defer cancel()
				_, err := etcd.KeepAliveOnce(ctx, lease)
				select {
				case answers <- err:
				case <-ctx.Done():
				}
			})
		case err := <-answers:
			if errors.Is(err, rpctypes.ErrLeaseNotFound) {
				return
			}
			if err == nil {
				next.Reset(renewInterval)
				expiry.Reset(leaseLength)
			}
		}
	}
}
