package coordinator

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/version"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// submit stores a spec and records its job, which the leader then finds.
func (c *Coordinator) submit(ctx context.Context, m *pb.Spec, id string) (*pb.Job, error) {
	decoded := wire.DecodeSpec(m)
	if err := decoded.Validate(); err != nil {
		return nil, err
	}
	specDigest, _, err := digestOf(m)
	if err != nil {
		return nil, err
	}
	id = cmp.Or(id, wire.NewJobID())
	record, err := c.ledger.Job(ctx, id)
	if errors.Is(err, spec.ErrNotFound) {
		record, err = c.create(ctx, m, &pb.JobRecord{
			Job: &pb.Job{
				Id:      id,
				State:   pb.JobState_JOB_STATE_QUEUED,
				Seed:    m.GetSeed(),
				Plan:    wire.EncodeEnum[pb.Plan](decoded.Plan),
				Version: version.String(),
				Created: timestamppb.Now(),
			},
			Folder:     rand.Text(),
			SpecDigest: specDigest,
		})
	}
	if err != nil {
		return nil, err
	}
	if record.GetSpecDigest() != specDigest {
		return nil, spec.Errorf(spec.ErrConflict, "the idempotency key %q belongs to a job with another spec", id)
	}
	return record.GetJob(), nil
}

// create returns the record that etcd holds, which is another if a twin request came first.
func (c *Coordinator) create(ctx context.Context, m *pb.Spec, record *pb.JobRecord) (*pb.JobRecord, error) {
	if err := cmp.Or(c.checkRoom(ctx), c.pinInputs(ctx, m, record)); err != nil {
		return nil, err
	}
	if err := c.Store.Put(ctx, specKey(record.GetFolder()), m); err != nil {
		return nil, err
	}
	held, err := c.ledger.CreateJob(ctx, record)
	if err == nil && held != record {
		err = c.Store.DeleteFolder(ctx, jobFolder(record.GetFolder()))
	}
	return held, err
}

func (c *Coordinator) checkRoom(ctx context.Context) error {
	active, err := c.ledger.CountActive(ctx)
	if err == nil && active >= c.MaxJobs {
		return spec.Errorf(spec.ErrExhausted, "%d jobs are unfinished, which is the limit; wait for some, or cancel them", active)
	}
	return err
}

// pinInputs turns names into digests, so that renaming cannot change a job.
func (c *Coordinator) pinInputs(ctx context.Context, m *pb.Spec, record *pb.JobRecord) (err error) {
	if inline := m.GetInlineGraph(); inline != nil {
		record.Graph = &pb.Artifact{Kind: pb.ArtifactKind_ARTIFACT_KIND_GRAPH}
		record.Graph.Digest, record.Graph.Size, err = digestOf(inline)
	} else {
		record.Graph, err = c.input(ctx, m.GetGraph(), spec.GraphArtifact)
	}
	if err == nil && m.GetSurrogate() != "" {
		record.Surrogates = make([]*pb.Artifact, 1)
		record.Surrogates[0], err = c.input(ctx, m.GetSurrogate(), spec.SurrogateArtifact)
		record.Job.Surrogate = record.GetSurrogates()[0].GetDigest()
	}
	if err == nil && m.GetModel() != "" {
		record.Model, err = c.input(ctx, m.GetModel(), spec.ModelArtifact)
	}
	record.Job.Graph, record.Job.Model = record.GetGraph().GetDigest(), record.GetModel().GetDigest()
	return err
}

func (c *Coordinator) input(ctx context.Context, reference string, want spec.ArtifactKind) (*pb.Artifact, error) {
	artifact, err := c.ledger.Artifact(ctx, reference)
	if got := wire.DecodeArtifact(artifact).Kind; err == nil && got != want {
		return nil, spec.Invalidf("%q is a %v, not a %v", reference, got, want)
	}
	return artifact, err
}

// digestOf names a message. Only coordinators compute it, so clients need no encoding rules.
func digestOf(m proto.Message) (digest string, size int64, err error) {
	data, err := proto.MarshalOptions{Deterministic: true}.Marshal(m)
	return wire.Digest(data), int64(len(data)), err
}
