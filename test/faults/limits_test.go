package faults

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

func TestLimits(t *testing.T) {
	t.Parallel()
	const maxUpload = 1_000_000
	c := clustertest.Start(t, clustertest.Options{CoordinatorArgs: []string{"--max-upload=1MB", "--max-jobs=2"}})
	conn := dialPlain(t, c.Coordinators[0].Address)

	t.Run("an upload is refused at its header", func(t *testing.T) {
		stream, err := pb.NewArtifactServiceClient(conn).UploadArtifact(withToken(t, c.ClientToken))
		check(t, err)
		header := &pb.Artifact{Digest: wire.Digest(nil), Kind: pb.ArtifactKind_ARTIFACT_KIND_GRAPH, Size: maxUpload + 1}
		check(t, stream.Send(&pb.UploadArtifactRequest{Part: &pb.UploadArtifactRequest_Header{Header: header}}))
		if err := stream.RecvMsg(new(pb.UploadArtifactResponse)); status.Code(err) != codes.ResourceExhausted {
			t.Errorf("got %v", err)
		}
	})

	t.Run("a message is refused by its length", func(t *testing.T) {
		_, err := pb.NewJobServiceClient(conn).GetJob(withToken(t, c.ClientToken), &pb.GetJobRequest{Id: strings.Repeat("x", wire.MaxMessageBytes)})
		if status.Code(err) != codes.ResourceExhausted {
			t.Errorf("got %v", err)
		}
	})

	t.Run("only unfinished jobs count", func(t *testing.T) {
		ctx, sdk := patiently(t), c.Client()
		graph, err := sdk.UploadGraph(ctx, generateGraph(clustertest.NewUser(t), 0))
		check(t, err)
		submit := func(key string) error {
			_, err := sdk.SubmitOnce(ctx, key, client.Spec{Graph: graph.Digest})
			return err
		}
		check(t, errors.Join(submit("first"), submit("second"), submit("second")))
		if err := submit("third"); !errors.Is(err, client.ErrExhausted) {
			t.Errorf("a third job got %v", err)
		}
		check(t, errors.Join(sdk.Job("first").Cancel(ctx), submit("third")))
		if err := sdk.Job("first").Resume(ctx); !errors.Is(err, client.ErrExhausted) {
			t.Errorf("resuming a third job got %v", err)
		}
	})
}
