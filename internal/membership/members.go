package membership

import (
	"bytes"
	"context"
	"crypto/rand"
	"log/slog"
	"strings"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/protobuf/proto"

	"github.com/graphsiege/graphsiege/internal/version"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

const (
	membersPrefix = Root + "members/"
	workersPrefix = membersPrefix + "workers/"
	// Coordinators are listed by their candidacy. The oldest leads.
	electionPrefix = membersPrefix + "coordinators/"
)

// NewMember describes this process, under an id of its own.
func NewMember(address string) *pb.Member {
	return &pb.Member{Id: strings.ToLower(rand.Text()[:10]), Address: address, Version: version.String()}
}

// Join lists a worker until ctx ends. Once draining is closed, it lists the worker as draining,
// and then calls drained.
func Join(ctx context.Context, etcd *clientv3.Client, log *slog.Logger, worker *pb.Member, draining <-chan struct{}, drained func()) {
	worker = proto.CloneOf(worker)
	withLeases(ctx, etcd, log, func(ctx context.Context, lease clientv3.LeaseID) error {
		for {
			value, err := proto.Marshal(worker)
			if err != nil {
				return err
			}
			if _, err := Do(ctx, etcd, clientv3.OpPut(workersPrefix+worker.GetId(), string(value), clientv3.WithLease(lease))); err != nil {
				return err
			}
			if worker.GetDraining() {
				drained()
			}
			select {
			case <-ctx.Done():
				return errLeaseEnded
			case <-draining:
				worker.Draining, draining = true, nil
			}
		}
	})
}

// FollowWorkers reports workers as they join or change, and with a nil member as they go, until ctx ends.
func FollowWorkers(ctx context.Context, etcd *clientv3.Client, report func(id string, worker *pb.Member)) {
	Follow(ctx, etcd, workersPrefix, func(key string, entry *mvccpb.KeyValue) {
		report(key[len(workersPrefix):], decodeMember(entry))
	})
}

// decodeMember returns nil for an entry that is absent or unreadable.
func decodeMember(entry *mvccpb.KeyValue) *pb.Member {
	m := new(pb.Member)
	if entry == nil || proto.Unmarshal(entry.Value, m) != nil {
		return nil
	}
	return m
}

// List returns the live members, oldest first.
func List(ctx context.Context, etcd *clientv3.Client) (coordinators, workers []*pb.Member, err error) {
	all, err := Get(ctx, etcd, membersPrefix, clientv3.WithPrefix(), clientv3.WithSort(clientv3.SortByCreateRevision, clientv3.SortAscend))
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range all.Kvs {
		switch m := decodeMember(entry); {
		case m == nil:
		case bytes.HasPrefix(entry.Key, []byte(workersPrefix)):
			workers = append(workers, m)
		default:
			m.Leader = len(coordinators) == 0
			coordinators = append(coordinators, m)
		}
	}
	return coordinators, workers, nil
}

// Forget unlists every member. A restart of etcd revives the leases of the dead, so the only
// process that uses an etcd calls this instead of waiting for its former self to expire.
func Forget(ctx context.Context, etcd *clientv3.Client) error {
	_, err := Do(ctx, etcd, clientv3.OpDelete(membersPrefix, clientv3.WithPrefix()))
	return err
}
