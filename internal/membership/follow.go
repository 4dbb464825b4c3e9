package membership

import (
	"cmp"
	"context"
	"slices"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
)

// Follow reports the keys under a prefix, oldest first, and then each change, until ctx ends. A
// key that has gone comes with a nil entry. Changes that happen while etcd is out of reach arrive
// later, merged.
func Follow(ctx context.Context, etcd *clientv3.Client, prefix string, report func(key string, entry *mvccpb.KeyValue)) {
	f := follower{etcd: etcd, key: prefix, options: []clientv3.OpOption{clientv3.WithPrefix()}, report: report, known: map[string]int64{}}
	keepTrying(ctx, func() { f.follow(ctx) })
}

// FollowKey is [Follow] for one key. If that does not exist, the first report has a nil entry.
func FollowKey(ctx context.Context, etcd *clientv3.Client, key string, report func(key string, entry *mvccpb.KeyValue)) {
	f := follower{etcd: etcd, key: key, report: report, known: map[string]int64{key: 0}}
	keepTrying(ctx, func() { f.follow(ctx) })
}

type follower struct {
	etcd    *clientv3.Client
	key     string
	options []clientv3.OpOption
	report  func(string, *mvccpb.KeyValue)
	known   map[string]int64 // the revision last reported for each key
}

// rereadInterval bounds how long a watch on a paused etcd member can hide a change.
const rereadInterval = 2 * time.Second

// follow returns when its watch breaks.
func (f *follower) follow(ctx context.Context) {
	watchCtx, cancel := context.WithCancel(ctx)
	defer cancel()

	// The watch starts before the read. One that starts from a past revision joins a queue that
	// etcd serves only every 100 ms.
	giveUp := time.AfterFunc(callTimeout, cancel)
	changes := f.etcd.Watch(clientv3.WithRequireLeader(watchCtx), f.key, append(f.options, clientv3.WithCreatedNotify())...)
	created := <-changes
	if !giveUp.Stop() || !created.Created {
		// A client's watches share one stream. While that is stuck on a paused member, reads must do.
		_, _ = f.read(ctx) // the caller tries again in any case
		return
	}
	reread := time.NewTicker(rereadInterval)
	defer reread.Stop()
	for readAt, err := f.read(ctx); err == nil; {
		select {
		case <-reread.C:
			readAt, err = f.read(ctx)
		case batch, open := <-changes:
			if !open || batch.Err() != nil {
				return
			}
			for _, event := range batch.Events {
				switch {
				case event.Kv.ModRevision <= readAt:
				case event.Type == mvccpb.PUT:
					f.put(event.Kv)
				default:
					f.drop(string(event.Kv.Key))
				}
			}
		}
	}
}

// read reports how etcd differs from what is known, and returns the revision that it saw.
func (f *follower) read(ctx context.Context) (int64, error) {
	now, err := Get(ctx, f.etcd, f.key, f.options...)
	if err != nil {
		return 0, err
	}
	present := make(map[string]bool, len(now.Kvs))
	slices.SortFunc(now.Kvs, func(a, b *mvccpb.KeyValue) int { return cmp.Compare(a.CreateRevision, b.CreateRevision) })
	for _, entry := range now.Kvs {
		present[string(entry.Key)] = true
		f.put(entry)
	}
	for key := range f.known {
		if !present[key] {
			f.drop(key)
		}
	}
	return now.Header.Revision, nil
}

func (f *follower) put(entry *mvccpb.KeyValue) {
	if key := string(entry.Key); f.known[key] != entry.ModRevision {
		f.known[key] = entry.ModRevision
		f.report(key, entry)
	}
}

func (f *follower) drop(key string) {
	delete(f.known, key)
	f.report(key, nil)
}
