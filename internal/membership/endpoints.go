package membership

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	clientv3 "go.etcd.io/etcd/client/v3"
)

const probeInterval = time.Second

// AvoidSilentMembers keeps a client on the members of etcd that answer, until the client is closed.
//
// The client takes the members in turn, and needs 15 seconds to give up on one that is frozen or
// cut off. Until then every third call of a cluster of three would hang.
func AvoidSilentMembers(etcd *clientv3.Client, log *slog.Logger) error {
	all := slices.Sorted(slices.Values(etcd.Endpoints()))
	if len(all) < 2 {
		return nil
	}
	probes := map[string]etcdserverpb.KVClient{}
	for _, endpoint := range all {
		conn, err := etcd.Dial(endpoint)
		if err != nil {
			return err
		}
		context.AfterFunc(etcd.Ctx(), func() { _ = conn.Close() })
		probes[endpoint] = etcdserverpb.NewKVClient(conn)
	}
	go func() {
		for inUse, tick := all, time.Tick(probeInterval); ; {
			select {
			case <-etcd.Ctx().Done():
				return
			case <-tick:
			}
			usable := answering(etcd.Ctx(), probes)
			if len(usable) == 0 { // there is no quorum, and any member may be the first back
				usable = all
			}
			if !slices.Equal(usable, inUse) {
				log.Info("changing the members of etcd in use", "members", usable)
				etcd.SetEndpoints(usable...)
				inUse = usable
			}
		}
	}()
	return nil
}

// answering returns, in order, the members that can serve a read, which takes a quorum.
func answering(ctx context.Context, probes map[string]etcdserverpb.KVClient) (endpoints []string) {
	ctx, cancel := context.WithTimeout(ctx, probeInterval)
	defer cancel()
	var mu sync.Mutex
	var probing sync.WaitGroup
	for endpoint, member := range probes {
		probing.Go(func() {
			if _, err := member.Range(ctx, &etcdserverpb.RangeRequest{Key: []byte(Root)}); err == nil {
				mu.Lock()
				defer mu.Unlock()
				endpoints = append(endpoints, endpoint)
			}
		})
	}
	probing.Wait()
	slices.Sort(endpoints)
	return endpoints
}
