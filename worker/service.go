package worker

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"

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

// begin accepts a task, and tells the coordinator so.
func begin(ctx context.Context, task *pb.Task) error {
	if task.GetVersion() != version.String() {
		return spec.Errorf(spec.ErrUnavailable, "this worker runs version %s, not %s", version.String(), task.GetVersion())
	}
	return grpc.SendHeader(ctx, nil)
}

// beginJob is begin for a task that needs the job's tables and targets.
func (s service) beginJob(ctx context.Context, task *pb.Task) (j *job, release func(), err error) {
	if err := begin(ctx, task); err != nil {
		return nil, nil, err
	}
	return s.Cache.job(ctx, task)
}

func (s service) newSearch(j *job, shard nettack.Shard) *turnTaker {
	return &turnTaker{search: j.problem.NewSearch(shard), slots: s.slots}
}

func (s service) Train(request *pb.TrainRequest, stream pb.WorkerService_TrainServer) error {
	ctx := stream.Context()
	if err := begin(ctx, request.GetTask()); err != nil {
		return err
	}
	in, release, err := s.Cache.inputs(ctx, request.GetTask())
	if err != nil {
		return err
	}
	defer release()
	if err := nettack.Check(in.graph, in.spec); err != nil {
		return err
	}
	// Training needs about as much memory as the tables will.
	unreserve, err := s.Cache.memory.reserve("training on this graph", nettack.TableBytes(in.graph.Info()))
	if err != nil {
		return err
	}
	defer unreserve()
	weights, err := surrogate.Train(ctx, in.graph, in.graph.Split(in.spec.Seed))
	if err != nil {
		return err
	}
	return wire.SendChunks(bytes.NewReader(dataset.EncodeWeights(weights)), func(chunk []byte) error {
		return stream.Send(&pb.TrainResponse{Chunk: chunk})
	})
}

func (s service) Prepare(ctx context.Context, request *pb.PrepareRequest) (*pb.PrepareResponse, error) {
	j, release, err := s.beginJob(ctx, request.GetTask())
	if err != nil {
		return nil, err
	}
	defer release()
	list := make([]byte, 0, 4*len(j.targets))
	flips := 0
	for _, target := range j.targets {
		list = binary.LittleEndian.AppendUint32(list, uint32(target))
		flips += j.spec.Budget.For(j.graph.Degree(target))
	}
	return &pb.PrepareResponse{Overview: wire.EncodeOverview(j.overview()), TargetsChecksum: crc32.ChecksumIEEE(list), Flips: uint64(flips)}, nil
}

// eachOpening opens a range of a job's targets, one after another.
func (s service) eachOpening(ctx context.Context, task *pb.Task, targets *pb.Range, use func(nettack.Searcher, nettack.Opening) error) error {
	j, release, err := s.beginJob(ctx, task)
	if err != nil {
		return err
	}
	defer release()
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
	j, release, err := s.beginJob(ctx, request.GetTask())
	if err != nil {
		return nil, err
	}
	defer release()
	search := s.newSearch(j, shard)
	defer search.close()
	candidates, err := search.Best(ctx, wire.Each(request.GetQueries(), taskwire.DecodeQuery))
	if err != nil {
		return nil, err
	}
	return &pb.SearchShardResponse{Candidates: wire.Each(candidates, taskwire.EncodeCandidate)}, nil
}
