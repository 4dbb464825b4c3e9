// Package ledger keeps the small records of a cluster in etcd: jobs, artifacts and their names.
//
// Every coordinator reads and writes it. Errors match [spec.ErrUnavailable] when etcd is out of
// reach, in which case a write may or may not have happened; all writes are safe to repeat.
package ledger

import (
	"cmp"
	"context"
	"fmt"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/protobuf/proto"

	"github.com/graphsiege/graphsiege/internal/membership"
)

const (
	jobsPrefix      = membership.Root + "jobs/"      // id → JobRecord
	activePrefix    = membership.Root + "active/"    // id → nothing, while the job has not ended
	artifactsPrefix = membership.Root + "artifacts/" // digest → Artifact
	namesPrefix     = membership.Root + "names/"     // name → digest
	trainedPrefix   = membership.Root + "trained/"   // recipe → digest
)

// A Ledger is safe for concurrent use.
type Ledger struct{ etcd *clientv3.Client }

// New returns the ledger that etcd holds.
func New(etcd *clientv3.Client) *Ledger { return &Ledger{etcd: etcd} }

// get returns nil if the key does not exist.
func (l *Ledger) get(ctx context.Context, key string) (*mvccpb.KeyValue, error) {
	response, err := membership.Get(ctx, l.etcd, key)
	if err != nil || len(response.Kvs) == 0 {
		return nil, err
	}
	return response.Kvs[0], nil
}

// commit makes the writes if the conditions hold, and reports whether they did.
func (l *Ledger) commit(ctx context.Context, conditions []clientv3.Cmp, writes ...clientv3.Op) (bool, error) {
	response, err := membership.Do(ctx, l.etcd, clientv3.OpTxn(conditions, writes, nil))
	return err == nil && response.Txn().Succeeded, err
}

// message is a pointer to a generated message of type M.
type message[M any] interface {
	*M
	proto.Message
}

func decode[M any, P message[M]](entry *mvccpb.KeyValue) (P, error) {
	m := P(new(M))
	if err := proto.Unmarshal(entry.Value, m); err != nil {
		return nil, fmt.Errorf("etcd's record %s is damaged: %w", entry.Key, err)
	}
	return m, nil
}

func put(key string, m proto.Message) (clientv3.Op, error) {
	value, err := proto.Marshal(m)
	return clientv3.OpPut(key, string(value)), err
}

// A Page asks for part of a listing.
type Page interface {
	GetPageSize() uint32
	GetPageToken() string
}

// list returns a page of the records under a prefix, and the token of the next, if there is one.
func list[M any, P message[M]](ctx context.Context, l *Ledger, prefix string, page Page) (records []P, next string, err error) {
	const defaultSize = 100
	size := int64(cmp.Or(page.GetPageSize(), defaultSize))
	response, err := membership.Get(ctx, l.etcd, prefix+page.GetPageToken(),
		clientv3.WithRange(clientv3.GetPrefixRangeEnd(prefix)), clientv3.WithLimit(size+1))
	if err != nil {
		return nil, "", err
	}
	for i, entry := range response.Kvs {
		if int64(i) == size {
			return records, string(entry.Key[len(prefix):]), nil
		}
		record, err := decode[M, P](entry)
		if err != nil {
			return nil, "", err
		}
		records = append(records, record)
	}
	return records, "", nil
}
