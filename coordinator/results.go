package coordinator

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// A tail follows a job's results.
type tail struct {
	id        string
	offset    int // of the next result to send
	heartbeat bool
	// job is told of every state of the job, before the results that it makes durable.
	job     func(*pb.Job) error
	results func(encoded [][]byte) error
}

// follow returns nil only once it has sent the job's last result.
func (c *Coordinator) follow(ctx context.Context, t tail) error {
	ctx, cancel := c.untilShutdown(ctx)
	defer cancel()
	var job *pb.Job
	for record, err := range c.ledger.WatchJob(ctx, t.id, t.heartbeat) {
		if err != nil {
			return err
		}
		job = record.GetJob()
		if overview := job.GetOverview(); overview != nil && uint64(t.offset) > overview.GetTargets() {
			return spec.Invalidf("offset %d is past the job's %d targets", t.offset, overview.GetTargets())
		}
		if err := t.job(job); err != nil {
			return err
		}
		for uint64(t.offset) < job.GetDone() {
			first := t.offset - t.offset%int(record.GetSegmentSize())
			segment, err := c.segment(ctx, record, first)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err != nil {
				return err
			}
			if err := t.results(segment.GetResults()[t.offset-first:]); err != nil {
				return err
			}
			t.offset = first + len(segment.GetResults())
		}
	}
	return wire.JobError(job)
}

// segmentRange returns the targets of the segment that starts at first.
func segmentRange(record *pb.JobRecord, first int) *pb.Range {
	total := record.GetJob().GetOverview().GetTargets()
	return &pb.Range{From: uint32(first), To: uint32(min(uint64(first)+uint64(record.GetSegmentSize()), total))}
}

func checkSegment(segment *pb.Segment, targets *pb.Range) error {
	if got := len(segment.GetResults()); got != int(targets.GetTo()-targets.GetFrom()) {
		return fmt.Errorf("targets %d to %d have %d results", targets.GetFrom(), targets.GetTo(), got)
	}
	return nil
}

func (c *Coordinator) segment(ctx context.Context, record *pb.JobRecord, first int) (*pb.Segment, error) {
	segment := new(pb.Segment)
	if err := c.Store.Get(ctx, segmentKey(record.GetFolder(), first), segment); err != nil {
		return nil, err
	}
	return segment, checkSegment(segment, segmentRange(record, first))
}

func (s jobService) StreamResults(request *pb.StreamResultsRequest, stream pb.JobService_StreamResultsServer) error {
	next := request.GetOffset()
	return s.follow(stream.Context(), tail{
		id: request.GetId(), offset: int(next), heartbeat: request.GetHeartbeat(),
		job: func(job *pb.Job) error {
			if request.GetHeartbeat() && job.GetDone() <= next {
				return stream.Send(&pb.StreamResultsResponse{Offset: next})
			}
			return nil
		},
		results: func(encoded [][]byte) error {
			for len(encoded) > 0 {
				count, size := 1, len(encoded[0])
				for ; count < len(encoded) && size+len(encoded[count]) <= wire.ChunkBytes; count++ {
					size += len(encoded[count])
				}
				// A segment's field is the response's, so its bytes go out as they are.
				field, err := proto.Marshal(&pb.Segment{Results: encoded[:count]})
				if err != nil {
					return err
				}
				response := &pb.StreamResultsResponse{Offset: next}
				response.ProtoReflect().SetUnknown(field)
				if err := stream.Send(response); err != nil {
					return err
				}
				next, encoded = next+uint64(count), encoded[count:]
			}
			return nil
		},
	})
}

func (s jobService) Attack(request *pb.AttackRequest, stream pb.JobService_AttackServer) error {
	job, err := s.submit(stream.Context(), request.GetSpec(), "")
	if err != nil {
		return err
	}
	last := job
	err = s.follow(stream.Context(), tail{
		id: job.GetId(),
		job: func(job *pb.Job) error {
			news := job.GetOverview() != nil && last.GetOverview() == nil || job.GetWaiting() != "" && job.GetWaiting() != last.GetWaiting()
			if last = job; !news {
				return nil
			}
			return stream.Send(&pb.AttackResponse{Event: &pb.AttackResponse_Job{Job: job}})
		},
		results: func(encoded [][]byte) error {
			for _, data := range encoded {
				result := new(pb.Result)
				if err := proto.Unmarshal(data, result); err != nil {
					return err
				}
				if err := stream.Send(&pb.AttackResponse{Event: &pb.AttackResponse_Result{Result: result}}); err != nil {
					return err
				}
			}
			return nil
		},
	})
	if err != nil || len(last.GetVerdicts()) == 0 {
		return err
	}
	return stream.Send(&pb.AttackResponse{Event: &pb.AttackResponse_Job{Job: last}})
}
