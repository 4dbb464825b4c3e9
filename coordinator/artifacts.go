package coordinator

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/dustin/go-humanize"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// artifactService implements ArtifactService, whose comments give the contract.
type artifactService struct {
	pb.UnsafeArtifactServiceServer
	*Coordinator
}

func (s artifactService) UploadArtifact(stream pb.ArtifactService_UploadArtifactServer) error {
	first, err := stream.Recv()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	header := first.GetHeader()
	if header == nil {
		return spec.Invalidf("an upload must begin with a header")
	}
	if header.GetSize() > s.MaxUploadBytes {
		return spec.Errorf(spec.ErrExhausted, "the file takes %s, and the limit of an upload is %s",
			humanize.Bytes(uint64(header.GetSize())), humanize.Bytes(uint64(s.MaxUploadBytes)))
	}
	artifact, err := s.keep(stream.Context(), header, func(w io.Writer) error {
		digester, received := wire.NewDigester(), int64(0)
		err := wire.ReceiveChunks(io.MultiWriter(w, digester), func() (*pb.UploadArtifactRequest, error) {
			m, err := stream.Recv()
			if received += int64(len(m.GetChunk())); received > header.GetSize() {
				return nil, spec.Invalidf("the upload is longer than the %d bytes that its header gives", header.GetSize())
			}
			return m, err
		})
		if err == nil && (received != header.GetSize() || digester.Digest() != header.GetDigest()) {
			return spec.Invalidf("the upload has %d bytes with digest %s, which is not what its header gives", received, digester.Digest())
		}
		return err
	})
	if err != nil {
		return err
	}
	return stream.SendAndClose(&pb.UploadArtifactResponse{Artifact: artifact})
}

// keep stores an artifact and then records it, so that no record lacks its file.
func (c *Coordinator) keep(ctx context.Context, header *pb.Artifact, fill func(io.Writer) error) (*pb.Artifact, error) {
	if err := c.Store.Write(ctx, artifactKey(header.GetDigest()), fill); err != nil {
		return nil, err
	}
	artifact := &pb.Artifact{Digest: header.GetDigest(), Kind: header.GetKind(), Size: header.GetSize(), Created: timestamppb.Now()}
	return artifact, c.ledger.PutArtifact(ctx, artifact)
}

// send streams an artifact from the store.
func (c *Coordinator) send(ctx context.Context, digest string, offset int64, send func([]byte) error) error {
	r, err := c.Store.Read(ctx, artifactKey(digest), offset)
	if err != nil {
		return err
	}
	defer r.Close()
	return wire.SendChunks(r, send)
}

func (s artifactService) DownloadArtifact(request *pb.DownloadArtifactRequest, stream pb.ArtifactService_DownloadArtifactServer) error {
	artifact, err := s.ledger.Artifact(stream.Context(), request.GetReference())
	if err != nil || request.GetOffset() >= artifact.GetSize() {
		return err
	}
	return s.send(stream.Context(), artifact.GetDigest(), request.GetOffset(), func(chunk []byte) error {
		return stream.Send(&pb.DownloadArtifactResponse{Chunk: chunk})
	})
}

// named returns an artifact with its names.
func (c *Coordinator) named(ctx context.Context, reference string) (*pb.Artifact, error) {
	artifact, err := c.ledger.Artifact(ctx, reference)
	if err != nil {
		return nil, err
	}
	return artifact, c.ledger.FillNames(ctx, artifact)
}

func (s artifactService) GetArtifact(ctx context.Context, request *pb.GetArtifactRequest) (*pb.GetArtifactResponse, error) {
	artifact, err := s.named(ctx, request.GetReference())
	if err != nil {
		return nil, err
	}
	return &pb.GetArtifactResponse{Artifact: artifact}, s.checkStored(ctx, artifact)
}

// checkStored calls an artifact whose file is lost missing, so that it is uploaded or trained again.
func (c *Coordinator) checkStored(ctx context.Context, artifact *pb.Artifact) error {
	if stored, err := c.Store.Has(ctx, artifactKey(artifact.GetDigest())); !stored {
		return cmp.Or(err, spec.Errorf(spec.ErrNotFound, "the store has lost %s; upload it again", artifact.GetDigest()))
	}
	return nil
}

func (s artifactService) ListArtifacts(ctx context.Context, request *pb.ListArtifactsRequest) (*pb.ListArtifactsResponse, error) {
	artifacts, next, err := s.ledger.Artifacts(ctx, request)
	if err != nil {
		return nil, err
	}
	return &pb.ListArtifactsResponse{Artifacts: artifacts, NextPageToken: next}, s.ledger.FillNames(ctx, artifacts...)
}

func (s artifactService) NameArtifact(ctx context.Context, request *pb.NameArtifactRequest) (*pb.NameArtifactResponse, error) {
	artifact, err := s.ledger.Artifact(ctx, request.GetReference())
	if err != nil {
		return nil, err
	}
	switch holder, err := s.ledger.Artifact(ctx, request.GetName()); {
	case err == nil && holder.GetKind() != artifact.GetKind():
		return nil, spec.Errorf(spec.ErrConflict, "%q is the name of a %v", request.GetName(), wire.DecodeArtifact(holder).Kind)
	case err != nil && !errors.Is(err, spec.ErrNotFound):
		return nil, err
	}
	if err := s.ledger.Name(ctx, artifact.GetDigest(), request.GetName()); err != nil {
		return nil, err
	}
	return &pb.NameArtifactResponse{Artifact: artifact}, s.ledger.FillNames(ctx, artifact)
}

func (s artifactService) DeleteArtifact(ctx context.Context, request *pb.DeleteArtifactRequest) (*pb.DeleteArtifactResponse, error) {
	artifact, err := s.named(ctx, request.GetReference())
	if err != nil {
		return nil, err
	}
	jobs, err := s.ledger.ActiveJobs(ctx)
	if err != nil {
		return nil, err
	}
	for _, record := range jobs {
		inputs := append(record.GetSurrogates(), record.GetGraph(), record.GetModel())
		if slices.Contains(wire.Each(inputs, (*pb.Artifact).GetDigest), artifact.GetDigest()) {
			return nil, spec.Errorf(spec.ErrConflict, "job %s is using %s", record.GetJob().GetId(), request.GetReference())
		}
	}
	if err := s.Store.Delete(ctx, artifactKey(artifact.GetDigest())); err != nil {
		return nil, err
	}
	return &pb.DeleteArtifactResponse{}, s.ledger.DeleteArtifact(ctx, artifact)
}

// replicaService implements ReplicaService.
type replicaService struct {
	pb.UnsafeReplicaServiceServer
	*Coordinator
}

func (s replicaService) Fetch(request *pb.FetchRequest, stream pb.ReplicaService_FetchServer) error {
	send := func(chunk []byte) error { return stream.Send(&pb.FetchResponse{Chunk: chunk}) }
	if digest := request.GetArtifact(); digest != "" {
		return s.send(stream.Context(), digest, 0, send)
	}
	key, m := specKey(request.GetSpec()), proto.Message(new(pb.Spec))
	if segment := request.GetSegment(); segment != nil {
		key, m = segmentKey(segment.GetFolder(), int(segment.GetFirst())), new(pb.Segment)
	}
	if err := s.Store.Get(stream.Context(), key, m); err != nil {
		return err
	}
	data, err := proto.Marshal(m)
	if err != nil {
		return err
	}
	return wire.SendChunks(bytes.NewReader(data), send)
}
