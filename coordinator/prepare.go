package coordinator

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/coordinator/internal/pool"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/version"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// prepare gets the job its surrogates, its targets and a plan, and returns its effort. All that an
// earlier run recorded stays as it was.
func (r *run) prepare(ctx context.Context) (effort int, err error) {
	if r.record, err = persist(ctx, forEver, func() (*pb.JobRecord, error) { return r.ledger.Job(ctx, r.id) }); err != nil {
		return 0, err
	}
	stored := new(pb.Spec)
	if err := withStore(ctx, func() error { return r.Store.Get(ctx, specKey(r.record.GetFolder()), stored) }); err != nil {
		return 0, err
	}
	r.spec = wire.DecodeSpec(stored)
	surrogates := r.record.GetSurrogates()
	if len(surrogates) == 0 {
		if surrogates, err = r.surrogates(ctx); err != nil {
			return 0, err
		}
	}
	r.task = r.newTask(surrogates)

	prepared, err := pool.Run(ctx, r.crew, pool.Task[*pb.PrepareResponse]{
		Name:    "loading the graph",
		Lengthy: true,
		Call: func(ctx context.Context, w pb.WorkerServiceClient, option grpc.CallOption) (*pb.PrepareResponse, error) {
			return w.Prepare(ctx, &pb.PrepareRequest{Task: r.task}, option)
		},
	})
	if err != nil {
		return 0, err
	}
	r.resumed = r.record.GetJob().GetOverview() != nil
	if r.resumed && prepared.GetTargetsChecksum() != r.record.GetTargetsChecksum() {
		return 0, fmt.Errorf("version %s picks other targets than version %s, which began the job; finish it with that version",
			version.String(), r.record.GetJob().GetVersion())
	}

	workers, slots := r.pool.Size()
	load := workload{spec: r.spec, targets: int(prepared.GetOverview().GetTargets()), effort: int(prepared.GetEffort())}
	plan := load.plan(workers, int(r.running.Load()))
	r.record, err = r.update(ctx, func(record *pb.JobRecord) {
		job := record.GetJob()
		job.State, job.Plan, job.Waiting = pb.JobState_JOB_STATE_RUNNING, wire.EncodeEnum[pb.Plan](plan), ""
		if !r.resumed {
			job.Overview, job.Surrogate = prepared.GetOverview(), surrogates[0].GetDigest()
			record.Surrogates, record.TargetsChecksum = surrogates, prepared.GetTargetsChecksum()
			record.SegmentSize = uint32(load.segmentSize(plan, slots))
		}
	})
	return load.effort, err
}

func (r *run) newTask(surrogates []*pb.Artifact) *pb.Task {
	return &pb.Task{
		Source: r.Address, Version: version.String(), Folder: r.record.GetFolder(),
		Graph: r.record.GetGraph(), Surrogates: surrogates, Model: r.record.GetModel(),
	}
}

// surrogates returns one for each split. They are trained once and shared, so that all workers pick
// the same targets.
func (r *run) surrogates(ctx context.Context) ([]*pb.Artifact, error) {
	surrogates := make([]*pb.Artifact, r.spec.Splits())
	group, ctx := errgroup.WithContext(ctx)
	for split := range surrogates {
		group.Go(func() (err error) {
			surrogates[split], err = r.surrogate(ctx, split)
			return err
		})
	}
	return surrogates, group.Wait()
}

// surrogate returns the weights of an earlier job with the same recipe, or has them trained. A
// model counts, since it may bring its own split.
func (r *run) surrogate(ctx context.Context, split int) (*pb.Artifact, error) {
	s := r.spec.Attack(split, r.spec.Method)
	recipe := fmt.Sprintf("%s/%s/%t/%t/%d/%s", r.record.GetGraph().GetDigest(), version.String(), s.LargestComponent, s.Binarize, s.Seed, r.record.GetModel().GetDigest())
	artifact, err := persist(ctx, forEver, func() (*pb.Artifact, error) { return r.ledger.Trained(ctx, recipe) })
	if err == nil {
		err = withStore(ctx, func() error { return r.checkStored(ctx, artifact) })
	}
	if !errors.Is(err, spec.ErrNotFound) {
		return artifact, err
	}

	weights, err := pool.Run(ctx, r.crew, pool.Task[[]byte]{
		Name:    "training the surrogate",
		Lengthy: true,
		Call: func(ctx context.Context, w pb.WorkerServiceClient, option grpc.CallOption) ([]byte, error) {
			stream, err := w.Train(ctx, &pb.TrainRequest{Task: r.newTask(nil), Split: uint32(split)}, option)
			if err != nil {
				return nil, err
			}
			var weights bytes.Buffer
			err = wire.ReceiveChunks(&weights, stream.Recv)
			return weights.Bytes(), err
		},
	})
	if err != nil {
		return nil, err
	}
	header := &pb.Artifact{Digest: wire.Digest(weights), Kind: pb.ArtifactKind_ARTIFACT_KIND_SURROGATE, Size: int64(len(weights))}
	return persist(ctx, storePatience, func() (*pb.Artifact, error) {
		artifact, err := r.keep(ctx, header, func(w io.Writer) error {
			_, err := w.Write(weights)
			return err
		})
		if err != nil {
			return nil, err
		}
		return artifact, r.ledger.PutTrained(ctx, recipe, artifact.GetDigest())
	})
}
