package coordinator

import (
	"context"
	"sync"
	"sync/atomic"

	clientv3 "go.etcd.io/etcd/client/v3"
	"golang.org/x/sync/semaphore"
)

// Jobs that run at once share the workers equally, and each takes some memory there. So their
// number is bounded, in two lanes: a small job never queues behind campaigns.
const (
	smallJobsAtOnce = 128
	campaignsAtOnce = 16
	// campaignEffort is the effort, in steps of the search, from which a job is a campaign.
	campaignEffort = 20_000
)

// A term is one coordinator's time as leader.
type term struct {
	*Coordinator
	smallJobs, campaigns *semaphore.Weighted
	running              atomic.Int64
}

// lead runs every unfinished job until ctx ends.
func (c *Coordinator) lead(ctx context.Context, leadership clientv3.Cmp) {
	c.Log.Info("elected leader")
	c.leading.Set(1)
	defer c.Log.Info("no longer leader")
	defer c.leading.Set(0)

	t := &term{Coordinator: c, smallJobs: semaphore.NewWeighted(smallJobsAtOnce), campaigns: semaphore.NewWeighted(campaignsAtOnce)}
	var runs sync.WaitGroup
	defer runs.Wait()
	stop := map[string]context.CancelFunc{}
	c.ledger.FollowActive(ctx, func(id string, active *clientv3.Cmp) {
		if stopRun := stop[id]; stopRun != nil {
			stopRun()
			delete(stop, id)
		}
		if active != nil {
			ctx, cancel := context.WithCancel(ctx)
			stop[id] = cancel
			r := &run{term: t, id: id, fences: []clientv3.Cmp{leadership, *active}}
			runs.Go(func() { r.toTheEnd(ctx) })
		}
	})
}
