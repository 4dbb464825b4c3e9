package coordinator

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/graphsiege/graphsiege/internal/membership"
	"github.com/graphsiege/graphsiege/internal/version"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// jobService implements JobService, whose comments give the contract.
type jobService struct {
	pb.UnsafeJobServiceServer
	*Coordinator
}

func (s jobService) SubmitJob(ctx context.Context, request *pb.SubmitJobRequest) (*pb.SubmitJobResponse, error) {
	job, err := s.submit(ctx, request.GetSpec(), request.GetIdempotencyKey())
	return &pb.SubmitJobResponse{Job: job}, err
}

func (s jobService) GetJob(ctx context.Context, request *pb.GetJobRequest) (*pb.GetJobResponse, error) {
	record, err := s.ledger.Job(ctx, request.GetId())
	response := &pb.GetJobResponse{Job: record.GetJob()}
	if err == nil && request.GetIncludeSpec() {
		response.Spec = new(pb.Spec)
		err = s.Store.Get(ctx, specKey(record.GetFolder()), response.Spec)
	}
	return response, err
}

func (s jobService) ListJobs(ctx context.Context, request *pb.ListJobsRequest) (*pb.ListJobsResponse, error) {
	records, next, err := s.ledger.Jobs(ctx, request)
	return &pb.ListJobsResponse{Jobs: wire.Each(records, (*pb.JobRecord).GetJob), NextPageToken: next}, err
}

func (s jobService) WatchJob(request *pb.WatchJobRequest, stream pb.JobService_WatchJobServer) error {
	ctx, cancel := s.untilShutdown(stream.Context())
	defer cancel()
	for record, err := range s.ledger.WatchJob(ctx, request.GetId(), request.GetHeartbeat()) {
		if err != nil {
			return err
		}
		if err := stream.Send(&pb.WatchJobResponse{Job: record.GetJob()}); err != nil {
			return err
		}
	}
	return nil
}

// end puts a job in a final state.
func end(job *pb.Job, state pb.JobState) {
	job.State, job.Waiting, job.Ended = state, "", timestamppb.Now()
}

func (s jobService) CancelJob(ctx context.Context, request *pb.CancelJobRequest) (*pb.CancelJobResponse, error) {
	record, err := s.ledger.UpdateJob(ctx, request.GetId(), func(r *pb.JobRecord) {
		if !wire.JobEnded(r.GetJob()) {
			end(r.GetJob(), pb.JobState_JOB_STATE_CANCELED)
		}
	})
	return &pb.CancelJobResponse{Job: record.GetJob()}, err
}

func (s jobService) ResumeJob(ctx context.Context, request *pb.ResumeJobRequest) (*pb.ResumeJobResponse, error) {
	noRoom, refused := s.checkRoom(ctx), false
	record, err := s.ledger.UpdateJob(ctx, request.GetId(), func(r *pb.JobRecord) {
		stopped := wire.JobError(r.GetJob()) != nil
		if refused = stopped && noRoom != nil; stopped && !refused {
			r.Job.State, r.Job.Failure, r.Job.Ended = pb.JobState_JOB_STATE_QUEUED, nil, nil
		}
	})
	if refused {
		return nil, noRoom
	}
	return &pb.ResumeJobResponse{Job: record.GetJob()}, err
}

func (s jobService) DeleteJob(ctx context.Context, request *pb.DeleteJobRequest) (*pb.DeleteJobResponse, error) {
	record, err := s.ledger.Job(ctx, request.GetId())
	if err != nil {
		return nil, err
	}
	if err := s.ledger.DeleteJob(ctx, request.GetId()); err != nil {
		return nil, err
	}
	// Nothing names the folder now, so it must go even if the caller does not wait.
	return &pb.DeleteJobResponse{}, s.Store.DeleteFolder(context.WithoutCancel(ctx), jobFolder(record.GetFolder()))
}

func (s jobService) GetStatus(ctx context.Context, _ *pb.GetStatusRequest) (*pb.GetStatusResponse, error) {
	coordinators, workers, err := membership.List(ctx, s.Etcd)
	if err != nil {
		return nil, err
	}
	jobs, err := s.ledger.ActiveJobs(ctx)
	return &pb.GetStatusResponse{Version: version.String(), Coordinators: coordinators, Workers: workers, Jobs: wire.Each(jobs, (*pb.JobRecord).GetJob)}, err
}
