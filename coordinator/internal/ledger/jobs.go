package ledger

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/protobuf/proto"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/membership"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// ErrFenced means that the writer has lost its right to the job: it is no longer the leader, or
// the job was cancelled.
var ErrFenced = errors.New("fenced off")

func decodeJob(id string, entry *mvccpb.KeyValue) (*pb.JobRecord, error) {
	if entry == nil {
		return nil, spec.Errorf(spec.ErrNotFound, "there is no job %q", id)
	}
	return decode[pb.JobRecord](entry)
}

// CreateJob records a job, unless one has its id. It returns the record that etcd now holds.
func (l *Ledger) CreateJob(ctx context.Context, record *pb.JobRecord) (*pb.JobRecord, error) {
	id := record.GetJob().GetId()
	write, err := put(jobsPrefix+id, record)
	if err != nil {
		return nil, err
	}
	absent := clientv3.Compare(clientv3.CreateRevision(jobsPrefix+id), "=", 0)
	if created, err := l.commit(ctx, []clientv3.Cmp{absent}, write, clientv3.OpPut(activePrefix+id, "")); created || err != nil {
		return record, err
	}
	return l.Job(ctx, id)
}

// Job returns a job's record.
func (l *Ledger) Job(ctx context.Context, id string) (*pb.JobRecord, error) {
	entry, err := l.get(ctx, jobsPrefix+id)
	if err != nil {
		return nil, err
	}
	return decodeJob(id, entry)
}

// Jobs returns a page of records, in the order of their ids.
func (l *Ledger) Jobs(ctx context.Context, page Page) (records []*pb.JobRecord, next string, err error) {
	return list[pb.JobRecord](ctx, l, jobsPrefix, page)
}

// UpdateJob applies change to the latest record, and returns the result. Change may run again if
// another writer comes between. If a fence does not hold, the error is [ErrFenced].
func (l *Ledger) UpdateJob(ctx context.Context, id string, change func(*pb.JobRecord), fences ...clientv3.Cmp) (*pb.JobRecord, error) {
	key := jobsPrefix + id
	for {
		read, err := membership.Do(ctx, l.etcd, clientv3.OpTxn(fences, []clientv3.Op{clientv3.OpGet(key)}, nil))
		if err != nil {
			return nil, err
		}
		if !read.Txn().Succeeded {
			return nil, ErrFenced
		}
		var entry *mvccpb.KeyValue
		if found := read.Txn().Responses[0].GetResponseRange().Kvs; len(found) > 0 {
			entry = found[0]
		}
		before, err := decodeJob(id, entry)
		if err != nil {
			return nil, err
		}
		after := proto.CloneOf(before)
		if change(after); proto.Equal(before, after) {
			return after, nil
		}

		write, err := put(key, after)
		if err != nil {
			return nil, err
		}
		writes := []clientv3.Op{write}
		if ended := wire.JobEnded(after.GetJob()); ended {
			writes = append(writes, clientv3.OpDelete(activePrefix+id))
		} else if wire.JobEnded(before.GetJob()) {
			writes = append(writes, clientv3.OpPut(activePrefix+id, ""))
		}
		unchanged := clientv3.Compare(clientv3.ModRevision(key), "=", entry.ModRevision)
		if done, err := l.commit(ctx, append(slices.Clip(fences), unchanged), writes...); done || err != nil {
			return after, err
		}
	}
}

// DeleteJob removes the record of a job that has ended.
func (l *Ledger) DeleteJob(ctx context.Context, id string) error {
	ended := clientv3.Compare(clientv3.CreateRevision(activePrefix+id), "=", 0)
	deleted, err := l.commit(ctx, []clientv3.Cmp{ended}, clientv3.OpDelete(jobsPrefix+id))
	if err == nil && !deleted {
		return spec.Errorf(spec.ErrConflict, "job %s has not ended; cancel it first", id)
	}
	return err
}

// CountActive returns the number of jobs that have not ended.
func (l *Ledger) CountActive(ctx context.Context) (int, error) {
	response, err := membership.Get(ctx, l.etcd, activePrefix, clientv3.WithPrefix(), clientv3.WithCountOnly())
	if err != nil {
		return 0, err
	}
	return int(response.Count), nil
}

// ActiveJobs returns the records of the jobs that have not ended.
func (l *Ledger) ActiveJobs(ctx context.Context) ([]*pb.JobRecord, error) {
	active, err := membership.Get(ctx, l.etcd, activePrefix, clientv3.WithPrefix(), clientv3.WithKeysOnly())
	if err != nil {
		return nil, err
	}
	var jobs []*pb.JobRecord
	const maxOperations = 128 // etcd's default for one transaction
	for batch := range slices.Chunk(active.Kvs, maxOperations) {
		reads := wire.Each(batch, func(e *mvccpb.KeyValue) clientv3.Op {
			return clientv3.OpGet(jobsPrefix + string(e.Key[len(activePrefix):]))
		})
		response, err := membership.Do(ctx, l.etcd, clientv3.OpTxn(nil, reads, nil))
		if err != nil {
			return nil, err
		}
		for _, read := range response.Txn().Responses {
			for _, entry := range read.GetResponseRange().Kvs {
				record, err := decode[pb.JobRecord](entry)
				if err != nil {
					return nil, err
				}
				jobs = append(jobs, record)
			}
		}
	}
	return jobs, nil
}

// FollowActive reports, until ctx ends, each job that is submitted or resumed, with a fence that
// holds until it ends. It then reports the job again with a nil fence.
func (l *Ledger) FollowActive(ctx context.Context, report func(id string, fence *clientv3.Cmp)) {
	membership.Follow(ctx, l.etcd, activePrefix, func(key string, entry *mvccpb.KeyValue) {
		var fence *clientv3.Cmp
		if entry != nil {
			fence = new(clientv3.Compare(clientv3.CreateRevision(key), "=", entry.CreateRevision))
		}
		report(key[len(activePrefix):], fence)
	})
}

// WatchJob yields a job's record now and as it changes, up to one that has ended. A slow reader
// skips to the latest. If heartbeat is set, the latest is yielded again every [wire.HeartbeatInterval].
func (l *Ledger) WatchJob(ctx context.Context, id string, heartbeat bool) iter.Seq2[*pb.JobRecord, error] {
	return func(yield func(*pb.JobRecord, error) bool) {
		var following sync.WaitGroup
		defer following.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		latest := make(chan *mvccpb.KeyValue, 1)
		following.Go(func() {
			membership.FollowKey(ctx, l.etcd, jobsPrefix+id, func(_ string, entry *mvccpb.KeyValue) {
				select {
				case <-latest:
				default:
				}
				latest <- entry
			})
		})

		beat := time.NewTicker(wire.HeartbeatInterval)
		defer beat.Stop()
		var newest *mvccpb.KeyValue
		for {
			var entry *mvccpb.KeyValue
			var err error
			select {
			case <-ctx.Done():
				err = context.Cause(ctx)
			case entry = <-latest:
			case <-beat.C:
				if !heartbeat {
					continue
				}
				// Reading, not repeating, lets a client leave a coordinator that is cut off from etcd.
				entry, err = l.get(ctx, jobsPrefix+id)
			}
			if entry != nil && newest != nil && entry.ModRevision < newest.ModRevision {
				continue
			}
			newest = entry
			var record *pb.JobRecord
			if err == nil {
				record, err = decodeJob(id, entry)
			}
			if !yield(record, err) || err != nil || wire.JobEnded(record.GetJob()) {
				return
			}
		}
	}
}
