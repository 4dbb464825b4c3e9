// Package membership keeps, in etcd, who is alive and who leads.
//
// A member holds a key under a lease. If it dies or is paused, the key goes within [LeaseSeconds];
// if it wakes, it joins again. Everything here outlasts a lost etcd member or a lost quorum, by
// trying again until its context ends.
package membership

import (
	"context"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/graphsiege/graphsiege/engine/spec"
)

const (
	// Root opens every key. It carries the version of all that etcd holds.
	Root = "/graphsiege/v1/"

	// LeaseSeconds is how long a silent member stays listed.
	LeaseSeconds = 5

	// A call to an etcd member that is down or paused blocks until its context ends.
	callTimeout = 2 * time.Second
	retryPause  = 100 * time.Millisecond
)

// Do runs one operation with a time limit. Its errors match [spec.ErrUnavailable].
func Do(ctx context.Context, etcd *clientv3.Client, op clientv3.Op) (clientv3.OpResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	response, err := etcd.Do(ctx, op)
	if err != nil {
		return response, spec.Errorf(spec.ErrUnavailable, "etcd: %w", err)
	}
	return response, nil
}

// Get is [Do] for a read.
func Get(ctx context.Context, etcd *clientv3.Client, key string, options ...clientv3.OpOption) (*clientv3.GetResponse, error) {
	response, err := Do(ctx, etcd, clientv3.OpGet(key, options...))
	return response.Get(), err
}

// keepTrying repeats attempt, with a pause between, until ctx ends.
func keepTrying(ctx context.Context, attempt func()) {
	for ctx.Err() == nil {
		attempt()
		select {
		case <-ctx.Done():
		case <-time.After(retryPause):
		}
	}
}
