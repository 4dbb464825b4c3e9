package worker

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"

	"gonum.org/v1/gonum/mat"
	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
	"github.com/graphsiege/graphsiege/internal/version"
	"github.com/graphsiege/graphsiege/internal/wire"
	"github.com/graphsiege/graphsiege/internal/wire/taskwire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// service implements WorkerService, whose comments give the contract.
type service struct {
	pb.UnsafeWorkerServiceServer
	*Worker
}

// run accepts a task, tells the coordinator so, and does it.
func (s service) run(ctx context.Context, task *pb.Task, do func() error) error {
	if task.GetVersion() != version.String() {
		return spec.Errorf(spec.ErrUnavailable, "this worker runs version %s, not %s", version.String(), task.GetVersion())
	}
	if err := grpc.SendHeader(ctx, nil); err != nil {
		return err
	}
	return s.Cache.guarded(task, do)
}

// withJob is run for a task that needs the job's tables and targets.
func (s service) withJob(ctx context.Context, task *pb.Task, do func(*job) error) error {
	return s.run(ctx, task, func() error {
		j, release, err := s.Cache.job(ctx, task)
		if err != nil {
			return err
		}
		defer release()
		return do(j)
	})
}

func (s service) newSearch(j *job, shard nettack.Shard) (_ *turnTaker, done func()) {
	search := j.problem.NewSearch(shard)
	turns := s.takeTurns(search)
	return turns, func() { turns.leave(); search.Close() }
}

func (s service) Train(request *pb.TrainRequest, stream pb.WorkerService_TrainServer) error {
	ctx := stream.Context()
	return s.run(ctx, request.GetTask(), func() error {
		weights, err := s.train(ctx, request.GetTask())
		if err != nil {
			return err
		}
		return wire.SendChunks(bytes.NewReader(dataset.EncodeWeights(weights)), func(chunk []byte) error {
			return stream.Send(&pb.TrainResponse{Chunk: chunk})
		})
	})
}

func (s service) train(ctx context.Context, task *pb.Task) (*mat.Dense, error) {
	in, release, err := s.Cache.inputs(ctx, task)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := nettack.Check(in.graph, in.spec); err != nil {
		return nil, err
	}
	// Training needs about as much memory as the tables will.
	unreserve, err := s.Cache.memory.reserve("training on this graph", nettack.TableBytes(in.graph.Info()))
	if err != nil {
		return nil, err
	}
	defer unreserve()
	return surrogate.Train(ctx, in.graph, in.graph.Split(in.spec.Seed))
}

func (s service) Prepare(ctx context.Context, request *pb.PrepareRequest) (*pb.PrepareResponse, error) {
	response := new(pb.PrepareResponse)
	return response, s.withJob(ctx, request.GetTask(), func(j *job) error {
		list := make([]byte, 0, 4*len(j.targets))
		for _, target := range j.targets {
			list = binary.LittleEndian.AppendUint32(list, uint32(target))
		}
		response.Flips = uint64(j.flips())
		response.Overview, response.TargetsChecksum = wire.EncodeOverview(j.overview()), crc32.ChecksumIEEE(list)
		return nil
	})
}

// withTargets is withJob for a task on a range of the targets.
func (s service) withTargets(ctx context.Context, task *pb.Task, targets *pb.Range, do func(*job, []int32) error) error {
	return s.withJob(ctx, task, func(j *job) error {
		from, to := int(targets.GetFrom()), int(targets.GetTo())
		if from > to || to > len(j.targets) {
			return spec.Invalidf("the job has %d targets, not %d to %d", len(j.targets), from, to)
		}
		return do(j, j.targets[from:to])
	})
}

func (s service) OpenTargets(ctx context.Context, request *pb.OpenTargetsRequest) (*pb.OpenTargetsResponse, error) {
	response := new(pb.OpenTargetsResponse)
	return response, s.withTargets(ctx, request.GetTask(), request.GetTargets(), func(j *job, targets []int32) error {
		search, done := s.newSearch(j, nettack.Whole)
		defer done()
		for _, target := range targets {
			opening, err := search.open(ctx, target)
			if err != nil {
				return err
			}
			response.Openings = append(response.Openings, taskwire.EncodeOpening(opening))
		}
		return nil
	})
}

func (s service) SearchTargets(ctx context.Context, request *pb.SearchTargetsRequest) (*pb.SearchTargetsResponse, error) {
	response := new(pb.SearchTargetsResponse)
	return response, s.withTargets(ctx, request.GetTask(), request.GetTargets(), func(j *job, targets []int32) (err error) {
		if j.spec.Cumulative {
			response.Segment, err = s.searchInSequence(ctx, request.GetTask(), int(request.GetTargets().GetFrom()), targets)
		} else {
			response.Segment, err = s.searchApart(ctx, j, targets)
		}
		return err
	})
}

// searchApart attacks each target on the clean graph.
func (s service) searchApart(ctx context.Context, j *job, targets []int32) (_ *pb.Segment, err error) {
	search, done := s.newSearch(j, nettack.Whole)
	defer done()
	results := make([][]byte, len(targets))
	for i, target := range targets {
		if results[i], err = search.attack(ctx, target); err != nil {
			return nil, err
		}
	}
	return &pb.Segment{Results: results}, nil
}

func (s service) SearchShard(ctx context.Context, request *pb.SearchShardRequest) (*pb.SearchShardResponse, error) {
	shard := nettack.Shard{Index: int(request.GetShard()), Count: int(request.GetShards())}
	if shard.Index >= shard.Count {
		return nil, spec.Invalidf("there is no shard %d of %d", shard.Index, shard.Count)
	}
	response := new(pb.SearchShardResponse)
	return response, s.withJob(ctx, request.GetTask(), func(j *job) error {
		queries := wire.Each(request.GetQueries(), taskwire.DecodeQuery)
		best := make([]nettack.Candidate, len(queries))
		for _, block := range j.problem.Blocks(shard) {
			candidates, err := s.searchBlock(ctx, j, block, queries)
			if err != nil {
				return err
			}
			for i, candidate := range candidates {
				best[i] = nettack.Better(best[i], candidate)
			}
		}
		response.Candidates = wire.Each(best, taskwire.EncodeCandidate)
		return nil
	})
}

func (s service) searchBlock(ctx context.Context, j *job, block nettack.Shard, queries []nettack.Query) ([]nettack.Candidate, error) {
	search, done := s.newSearch(j, block)
	defer done()
	return search.Best(ctx, queries)
}
