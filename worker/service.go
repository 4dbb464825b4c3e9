package worker

import (
	"bytes"
	"context"

	"gonum.org/v1/gonum/mat"
	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/engine/attack"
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
		j, release, err := s.Cache.job(ctx, task, 0, 0)
		if err != nil {
			return err
		}
		defer release()
		return do(j)
	})
}

// withAgenda is run for a task that serves audits too. The agenda is nil for an attack.
func (s service) withAgenda(ctx context.Context, task *pb.Task, do func(*agenda) error) error {
	return s.run(ctx, task, func() error {
		in, release, err := s.Cache.inputs(ctx, task)
		if err != nil {
			return err
		}
		defer release()
		if in.spec.Audit == nil {
			return do(nil)
		}
		a, release, err := s.Cache.agenda(ctx, task)
		if err != nil {
			return err
		}
		defer release()
		return do(a)
	})
}

// withSearch lends a search of the shard, which takes turns at the worker's slots.
func (s service) withSearch(j *job, shard nettack.Shard, do func(*attack.Search, *turnTaker) error) error {
	unreserve, err := s.Cache.memory.reserve("this method on this graph", j.problem.SearchBytes())
	if err != nil {
		return err
	}
	defer unreserve()
	search := j.problem.NewSearch(shard)
	defer search.Close()
	turns := s.takeTurns(search)
	defer turns.leave()
	return do(search, turns)
}

func (s service) Train(request *pb.TrainRequest, stream pb.WorkerService_TrainServer) error {
	ctx := stream.Context()
	return s.run(ctx, request.GetTask(), func() error {
		weights, err := s.train(ctx, request.GetTask(), int(request.GetSplit()))
		if err != nil {
			return err
		}
		return wire.SendChunks(bytes.NewReader(dataset.EncodeWeights(weights)), func(chunk []byte) error {
			return stream.Send(&pb.TrainResponse{Chunk: chunk})
		})
	})
}

func (s service) train(ctx context.Context, task *pb.Task, split int) (*mat.Dense, error) {
	in, release, err := s.Cache.inputs(ctx, task)
	if err != nil {
		return nil, err
	}
	defer release()
	// Training needs about as much memory as the tables will.
	unreserve, err := s.Cache.memory.reserve("training on this graph", nettack.TableBytes(in.graph.Info()))
	if err != nil {
		return nil, err
	}
	defer unreserve()
	return surrogate.Train(ctx, in.graph, in.graph.Split(in.spec.Attack(split, in.spec.Method).Seed))
}

func (s service) Prepare(ctx context.Context, request *pb.PrepareRequest) (*pb.PrepareResponse, error) {
	task, response := request.GetTask(), new(pb.PrepareResponse)
	return response, s.withAgenda(ctx, task, func(a *agenda) error {
		j, release, err := s.Cache.job(ctx, task, 0, 0)
		if err != nil {
			return err
		}
		defer release()
		overview, effort, checksum := j.overview(), j.effort(), j.checksum(0)
		if a != nil {
			overview, effort, checksum = a.describe(j), a.effort, a.checksum
		}
		response.Overview, response.Effort, response.TargetsChecksum = wire.EncodeOverview(overview), uint64(effort), checksum
		return nil
	})
}

func checkRange(r *pb.Range, total int) error {
	if r.GetFrom() > r.GetTo() || int(r.GetTo()) > total {
		return spec.Invalidf("the job has %d targets, not %d to %d", total, r.GetFrom(), r.GetTo())
	}
	return nil
}

func (s service) OpenTargets(ctx context.Context, request *pb.OpenTargetsRequest) (*pb.OpenTargetsResponse, error) {
	response, positions := new(pb.OpenTargetsResponse), request.GetTargets()
	return response, s.withJob(ctx, request.GetTask(), func(j *job) error {
		if err := checkRange(positions, len(j.targets)); err != nil {
			return err
		}
		return s.withSearch(j, nettack.Whole, func(_ *attack.Search, search *turnTaker) error {
			for _, target := range j.targets[positions.GetFrom():positions.GetTo()] {
				opening, err := search.open(ctx, target)
				if err != nil {
					return err
				}
				response.Openings = append(response.Openings, taskwire.EncodeOpening(opening))
			}
			return nil
		})
	})
}

func (s service) SearchTargets(ctx context.Context, request *pb.SearchTargetsRequest) (*pb.SearchTargetsResponse, error) {
	task, response := request.GetTask(), new(pb.SearchTargetsResponse)
	return response, s.withAgenda(ctx, task, func(a *agenda) (err error) {
		if a != nil {
			response.Segment, err = s.runTrials(ctx, task, a, request.GetTargets())
		} else {
			response.Segment, err = s.searchRange(ctx, task, request.GetTargets())
		}
		return err
	})
}

func (s service) searchRange(ctx context.Context, task *pb.Task, positions *pb.Range) (*pb.Segment, error) {
	j, release, err := s.Cache.job(ctx, task, 0, 0)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := checkRange(positions, len(j.targets)); err != nil {
		return nil, err
	}
	targets := j.targets[positions.GetFrom():positions.GetTo()]
	if j.spec.Cumulative {
		return s.searchInSequence(ctx, task, int(positions.GetFrom()), targets)
	}
	segment := &pb.Segment{Results: make([][]byte, len(targets))}
	return segment, s.withSearch(j, nettack.Whole, func(_ *attack.Search, search *turnTaker) (err error) {
		for i := 0; i < len(targets) && err == nil; i++ {
			segment.Results[i], err = search.attack(ctx, targets[i])
		}
		return err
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
			err := s.withSearch(j, block, func(_ *attack.Search, search *turnTaker) error {
				candidates, err := search.Best(ctx, queries)
				for i, candidate := range candidates {
					best[i] = nettack.Better(best[i], candidate)
				}
				return err
			})
			if err != nil {
				return err
			}
		}
		response.Candidates = wire.Each(best, taskwire.EncodeCandidate)
		return nil
	})
}
