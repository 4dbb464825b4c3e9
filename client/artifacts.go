package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"

	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// UploadGraph uploads a graph in one file, unless the cluster has it. Give the artifact's digest,
// or a name, as a spec's Graph. A file that is no graph fails the jobs that use it.
func (c *Client) UploadGraph(ctx context.Context, path string) (spec.Artifact, error) {
	return c.uploadFile(ctx, spec.GraphArtifact, path)
}

// UploadSurrogate is [Client.UploadGraph] for a .npy matrix of features × classes.
func (c *Client) UploadSurrogate(ctx context.Context, path string) (spec.Artifact, error) {
	return c.uploadFile(ctx, spec.SurrogateArtifact, path)
}

// UploadModel is [Client.UploadGraph] for a trained network: a file from 'graphsiege train', or a
// PyTorch state_dict, which is read with the usual activation, two hops and raw features.
func (c *Client) UploadModel(ctx context.Context, path string) (spec.Artifact, error) {
	return c.uploadFile(ctx, spec.ModelArtifact, path)
}

func (c *Client) uploadFile(ctx context.Context, kind spec.ArtifactKind, path string) (spec.Artifact, error) {
	f, err := os.Open(path)
	if err != nil {
		return spec.Artifact{}, spec.Invalidf("%w", err)
	}
	defer f.Close()
	return c.Upload(ctx, kind, f)
}

// Upload is [Client.UploadGraph] for any content, which it reads from the start, more than once.
func (c *Client) Upload(ctx context.Context, kind spec.ArtifactKind, content io.ReaderAt) (spec.Artifact, error) {
	digester := wire.NewDigester()
	size, err := io.Copy(digester, io.NewSectionReader(content, 0, math.MaxInt64))
	if err != nil {
		return spec.Artifact{}, spec.Invalidf("%w", err)
	}
	header := &pb.Artifact{Digest: digester.Digest(), Kind: wire.EncodeEnum[pb.ArtifactKind](kind), Size: size}
	if known, err := c.Artifact(ctx, header.GetDigest()); err == nil && known.Kind == kind || err != nil && !errors.Is(err, ErrNotFound) {
		return known, err
	}

	var response *pb.UploadArtifactResponse
	err = c.retry(ctx, func(ctx context.Context, a *attempt) error {
		stream, err := a.artifacts.UploadArtifact(ctx)
		if err != nil {
			return err
		}
		if err = stream.Send(&pb.UploadArtifactRequest{Part: &pb.UploadArtifactRequest_Header{Header: header}}); err == nil {
			err = wire.SendChunks(io.NewSectionReader(content, 0, size), func(chunk []byte) error {
				a.watchdog.Restart()
				defer a.watchdog.Pause()
				return stream.Send(&pb.UploadArtifactRequest{Part: &pb.UploadArtifactRequest_Chunk{Chunk: chunk}})
			})
		}
		if err != nil && !errors.Is(err, io.EOF) { // EOF: the server has ended the call, and will say why
			return err
		}
		a.watchdog.Pause() // making a large file durable takes as long as it takes
		response, err = stream.CloseAndRecv()
		return err
	})
	return wire.DecodeArtifact(response.GetArtifact()), err
}

// Download writes an artifact to w, and checks it against its digest.
func (c *Client) Download(ctx context.Context, reference string, w io.Writer) error {
	artifact, err := c.Artifact(ctx, reference)
	if err != nil {
		return err
	}
	digester, offset := wire.NewDigester(), int64(0)
	w = io.MultiWriter(w, digester)
	for m, err := range follow(ctx, c, func(ctx context.Context, a *attempt) (grpc.ServerStreamingClient[pb.DownloadArtifactResponse], error) {
		return a.artifacts.DownloadArtifact(ctx, &pb.DownloadArtifactRequest{Reference: artifact.Digest, Offset: offset})
	}) {
		if err != nil {
			return err
		}
		if _, err := w.Write(m.GetChunk()); err != nil {
			return err
		}
		offset += int64(len(m.GetChunk()))
	}
	if digester.Digest() != artifact.Digest {
		return fmt.Errorf("the store's copy of %s is damaged", artifact.Digest)
	}
	return nil
}

// Artifact returns the graph, surrogate or model with that name or digest.
func (c *Client) Artifact(ctx context.Context, reference string) (spec.Artifact, error) {
	response, err := callArtifacts(ctx, c, pb.ArtifactServiceClient.GetArtifact, &pb.GetArtifactRequest{Reference: reference})
	return wire.DecodeArtifact(response.GetArtifact()), err
}

// Artifacts yields every graph, surrogate and model.
func (c *Client) Artifacts(ctx context.Context) iter.Seq2[spec.Artifact, error] {
	return pages(wire.DecodeArtifact, func(token string) ([]*pb.Artifact, string, error) {
		response, err := callArtifacts(ctx, c, pb.ArtifactServiceClient.ListArtifacts, &pb.ListArtifactsRequest{PageToken: token})
		return response.GetArtifacts(), response.GetNextPageToken(), err
	})
}

// NameArtifact points a name at an artifact, in place of any other of its kind. A name is up to
// 128 letters, digits, dots, dashes and underscores.
func (c *Client) NameArtifact(ctx context.Context, reference, name string) (spec.Artifact, error) {
	if err := spec.CheckName(name); err != nil {
		return spec.Artifact{}, err
	}
	response, err := callArtifacts(ctx, c, pb.ArtifactServiceClient.NameArtifact, &pb.NameArtifactRequest{Reference: reference, Name: name})
	return wire.DecodeArtifact(response.GetArtifact()), err
}

// DeleteArtifact removes an artifact with all its names. It fails with [ErrConflict] while an
// unfinished job uses it.
func (c *Client) DeleteArtifact(ctx context.Context, reference string) error {
	return c.delete(ctx, func(ctx context.Context, a *attempt) error {
		_, err := a.artifacts.DeleteArtifact(ctx, &pb.DeleteArtifactRequest{Reference: reference})
		return err
	})
}
