package coordinator

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/coordinator/internal/pool"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/internal/wire"
	"github.com/graphsiege/graphsiege/internal/wire/taskwire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// searchCandidates runs the greedy loop here, with every round scattered over the workers.
func (r *run) searchCandidates(ctx context.Context, targets *pb.Range) (*pb.Segment, error) {
	opened, err := pool.Run(ctx, r.crew, pool.Task[*pb.OpenTargetsResponse]{
		Name: describe(targets),
		Call: func(ctx context.Context, w pb.WorkerServiceClient, option grpc.CallOption) (*pb.OpenTargetsResponse, error) {
			return w.OpenTargets(ctx, &pb.OpenTargetsRequest{Task: r.task, Targets: targets}, option)
		},
	})
	if err != nil {
		return nil, err
	}
	ends, err := nettack.Attack(ctx, scatter{run: r, name: describe(targets)}, wire.Each(opened.GetOpenings(), taskwire.DecodeOpening))
	if err != nil {
		return nil, err
	}
	segment := &pb.Segment{Results: make([][]byte, len(ends))}
	for i, end := range ends {
		if segment.Results[i], err = wire.MarshalResult(end.Result); err != nil {
			return nil, err
		}
	}
	return segment, nil
}

// scatter is the [nettack.Searcher] whose shards are on workers.
type scatter struct {
	*run
	name string
}

// Best reduces a round only when every shard has answered every query.
func (s scatter) Best(ctx context.Context, queries []nettack.Query) ([]nettack.Candidate, error) {
	_, slots := s.pool.Size()
	answers := make([]*pb.SearchShardResponse, shardCount(s.spec, slots))
	encoded := wire.Each(queries, taskwire.EncodeQuery)

	group, ctx := errgroup.WithContext(ctx)
	for shard := range answers {
		request := &pb.SearchShardRequest{Task: s.task, Shard: uint32(shard), Shards: uint32(len(answers)), Queries: encoded}
		group.Go(func() (err error) {
			answers[shard], err = pool.Run(ctx, s.crew, pool.Task[*pb.SearchShardResponse]{
				Name: s.name,
				Call: func(ctx context.Context, w pb.WorkerServiceClient, option grpc.CallOption) (*pb.SearchShardResponse, error) {
					return w.SearchShard(ctx, request, option)
				},
			})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	best := make([]nettack.Candidate, len(queries))
	for shard, answer := range answers {
		if got := len(answer.GetCandidates()); got != len(queries) {
			return nil, fmt.Errorf("shard %d answered %d of %d queries", shard, got, len(queries))
		}
		for i, candidate := range answer.GetCandidates() {
			best[i] = nettack.Better(best[i], taskwire.DecodeCandidate(candidate))
		}
	}
	return best, nil
}
