package worker

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// sources reads the store through whichever coordinator sent the task.
type sources struct {
	dialer wire.Dialer
	// silences counts the fetches in a row that timed out. Each makes the next more patient, so
	// that a slow store is not taken for a paused coordinator for ever.
	silences atomic.Int64

	mu      sync.Mutex
	address string
	conn    *grpc.ClientConn // to the latest; only the leader sends tasks
}

func (s *sources) client(address string) (pb.ReplicaServiceClient, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if address != s.address {
		conn, err := s.dialer.Dial(address)
		if err != nil {
			return nil, err
		}
		if s.conn != nil {
			_ = s.conn.Close() // fetches from the former leader fail, and are sent again
		}
		s.address, s.conn = address, conn
	}
	return pb.NewReplicaServiceClient(s.conn), nil
}

func (s *sources) close() error {
	if s.conn == nil {
		return nil
	}
	return s.conn.Close()
}

func (s *sources) fetch(ctx context.Context, w io.Writer, address string, request *pb.FetchRequest) error {
	client, err := s.client(address)
	if err != nil {
		return err
	}
	ctx, watchdog := wire.Watch(ctx, wire.Patience<<min(s.silences.Load(), 5))
	stream, err := client.Fetch(ctx, request)
	if err == nil {
		err = wire.ReceiveChunks(w, wire.Watched(watchdog, stream.Recv))
	}
	switch err = watchdog.Finish(err); {
	case err == nil:
		s.silences.Store(0)
	case errors.Is(err, wire.ErrSilent):
		s.silences.Add(1)
		fallthrough
	case errors.Is(err, spec.ErrUnavailable), errors.Is(err, spec.ErrUnauthenticated), errors.Is(err, context.Canceled):
		return spec.Errorf(spec.ErrUnavailable, "fetching from the coordinator at %s: %s", address, err)
	}
	return err
}

func (s *sources) fetchSpec(ctx context.Context, task *pb.Task) (*pb.Spec, error) {
	m := new(pb.Spec)
	return m, s.fetchMessage(ctx, m, task.GetSource(), &pb.FetchRequest{Object: &pb.FetchRequest_Spec{Spec: task.GetFolder()}})
}

func (s *sources) fetchSegment(ctx context.Context, task *pb.Task, first int) (*pb.Segment, error) {
	m, name := new(pb.Segment), &pb.StoredSegment{Folder: task.GetFolder(), First: uint32(first)}
	return m, s.fetchMessage(ctx, m, task.GetSource(), &pb.FetchRequest{Object: &pb.FetchRequest_Segment{Segment: name}})
}

func (s *sources) fetchMessage(ctx context.Context, m proto.Message, address string, request *pb.FetchRequest) error {
	var data bytes.Buffer
	if err := s.fetch(ctx, &data, address, request); err != nil {
		return err
	}
	return proto.Unmarshal(data.Bytes(), m)
}

// fetchArtifact fails unless what it wrote matches the digest.
func (s *sources) fetchArtifact(ctx context.Context, w io.Writer, address, digest string) error {
	digester := wire.NewDigester()
	if err := s.fetch(ctx, io.MultiWriter(w, digester), address, &pb.FetchRequest{Object: &pb.FetchRequest_Artifact{Artifact: digest}}); err != nil {
		return err
	}
	if digester.Digest() != digest {
		return spec.Errorf(spec.ErrAborted, "the store's copy of %s is damaged; cancel the jobs that use it, delete it, upload it again and resume them", digest)
	}
	return nil
}
