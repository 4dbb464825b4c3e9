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

func (s service) newSearch(j *job, shard nettack.Shard) *turnTaker {
	return &turnTaker{search: j.problem.NewSearch(shard), slots: s.slots}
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
			response.Flips += uint64(j.spec.Budget.For(j.graph.Degree(target)))
		}
		response.Overview, response.TargetsChecksum = wire.EncodeOverview(j.overview()), crc32.ChecksumIEEE(list)
		return nil
	})
}

// eachOpening opens a range of a job's targets, one after another.
func (s service) eachOpening(ctx context.Context, task *pb.Task, targets *pb.Range, use func(nettack.Searcher, nettack.Opening) error) error {
	return s.withJob(ctx, task, func(j *job) error {
		from, to := int(targets.GetFrom()), int(targets.GetTo())
		if from > to || to > len(j.targets) {
			return spec.Invalidf("the job has %d targets, not %d to %d", len(j.targets), from, to)
		}
		search := s.newSearch(j, nettack.Whole)
		defer search.close()
		for _, target := range j.targets[from:to] {
			opening, err := search.open(ctx, target)
			if err != nil {
				return err
			}
			if err := use(search, opening); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s service) OpenTargets(ctx context.Context, request *pb.OpenTargetsRequest) (*pb.OpenTargetsResponse, error) {
	response := new(pb.OpenTargetsResponse)
	return response, s.eachOpening(ctx, request.GetTask(), request.GetTargets(), func(_ nettack.Searcher, o nettack.Opening) error {
		response.Openings = append(response.Openings, taskwire.EncodeOpening(o))
		return nil
	})
}

func (s service) SearchTargets(ctx context.Context, request *pb.SearchTargetsRequest) (*pb.SearchTargetsResponse, error) {
	response := &pb.SearchTargetsResponse{Segment: new(pb.Segment)}
	return response, s.eachOpening(ctx, request.GetTask(), request.GetTargets(), func(search nettack.Searcher, o nettack.Opening) error {
		results, err := nettack.Attack(ctx, search, []nettack.Opening{o})
		if err != nil {
			return err
		}
		return wire.AppendResult(response.Segment, results[0])
	})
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
	search := s.newSearch(j, block)
	defer search.close()
	return search.Best(ctx, queries)
}
