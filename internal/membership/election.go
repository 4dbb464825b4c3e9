package membership

import (
	"context"
	"fmt"
	"log/slog"
	"sync"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/protobuf/proto"

	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// Lead stands a coordinator for election until ctx ends, and calls lead for each term that it wins.
// The context ends with the term, but a paused process learns that late. So every write of the
// leader must be conditional on fence, which holds only while the term does.
func Lead(ctx context.Context, etcd *clientv3.Client, log *slog.Logger, coordinator *pb.Member, lead func(ctx context.Context, fence clientv3.Cmp)) {
	withLeases(ctx, etcd, log, func(ctx context.Context, lease clientv3.LeaseID) error {
		value, err := proto.Marshal(coordinator)
		if err != nil {
			return err
		}
		key := fmt.Sprintf("%s%x", electionPrefix, lease)
		put, err := Do(ctx, etcd, clientv3.OpPut(key, string(value), clientv3.WithLease(lease)))
		if err != nil {
			return err
		}
		born := put.Put().Header.Revision

		// This is the protocol of concurrency.Election, whose Campaign blocks on a paused etcd
		// member, and can report a win to a candidate whose lease has ended.
		ctx, depose := context.WithCancel(ctx)
		defer depose()
		var term sync.WaitGroup
		begin := sync.OnceFunc(func() {
			term.Go(func() { lead(ctx, clientv3.Compare(clientv3.CreateRevision(key), "=", born)) })
		})
		elders, listed := map[string]bool{}, false
		Follow(ctx, etcd, electionPrefix, func(candidate string, entry *mvccpb.KeyValue) {
			switch {
			case candidate == key && entry == nil:
				depose()
			case candidate == key:
				listed = true
			case entry == nil:
				delete(elders, candidate)
			case entry.CreateRevision < born:
				elders[candidate] = true
			}
			if listed && len(elders) == 0 {
				begin()
			}
		})
		term.Wait()
		return errLeaseEnded
	})
}
