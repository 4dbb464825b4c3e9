package wire

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/graphsiege/graphsiege/engine/spec"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// DecodeJob converts a job.
func DecodeJob(m *pb.Job) spec.Job {
	job := spec.Job{
		ID:        m.GetId(),
		State:     DecodeEnum[spec.JobState](m.GetState()),
		Waiting:   m.GetWaiting(),
		Err:       JobError(m),
		Done:      int(m.GetDone()),
		Graph:     m.GetGraph(),
		Model:     m.GetModel(),
		Surrogate: m.GetSurrogate(),
		Seed:      m.GetSeed(),
		Plan:      DecodeEnum[spec.Plan](m.GetPlan()),
		Version:   m.GetVersion(),
		Created:   decodeTime(m.GetCreated()),
		Ended:     decodeTime(m.GetEnded()),
	}
	if m.GetOverview() != nil {
		job.Overview = new(DecodeOverview(m.GetOverview()))
	}
	if len(m.GetVerdicts()) > 0 {
		job.Verdicts = Each(m.GetVerdicts(), DecodeVerdict)
	}
	return job
}

// JobEnded reports whether no more work will be done on a job, unless it is resumed.
func JobEnded(m *pb.Job) bool { return DecodeEnum[spec.JobState](m.GetState()).Ended() }

// EncodeFailure converts the error that ends a job. It keeps only the categories that a retry of
// the call cannot mend, so that no client mistakes a failed job for a failed connection.
func EncodeFailure(err error) *pb.Failure {
	code := codeOf(err)
	if code != codes.InvalidArgument && code != codes.ResourceExhausted {
		code = codes.Aborted
	}
	return &pb.Failure{Code: uint32(code), Message: validText(err.Error())}
}

// JobError returns why a job ended without all its results, or nil.
func JobError(m *pb.Job) error {
	switch m.GetState() {
	case pb.JobState_JOB_STATE_FAILED:
		return spec.Errorf(categoryOf(codes.Code(m.GetFailure().GetCode())), "%s", m.GetFailure().GetMessage())
	case pb.JobState_JOB_STATE_CANCELED:
		return spec.Errorf(spec.ErrAborted, "the job was canceled")
	default:
		return nil
	}
}

// DecodeArtifact converts an artifact.
func DecodeArtifact(m *pb.Artifact) spec.Artifact {
	return spec.Artifact{
		Digest:  m.GetDigest(),
		Kind:    DecodeEnum[spec.ArtifactKind](m.GetKind()),
		Size:    m.GetSize(),
		Names:   append([]string{}, m.GetNames()...),
		Created: decodeTime(m.GetCreated()),
	}
}

// DecodeCluster converts a cluster's status.
func DecodeCluster(m *pb.GetStatusResponse) spec.Cluster {
	return spec.Cluster{
		Version:      m.GetVersion(),
		Coordinators: Each(m.GetCoordinators(), decodeMember),
		Workers:      Each(m.GetWorkers(), decodeMember),
		Jobs:         Each(m.GetJobs(), DecodeJob),
	}
}

func decodeMember(m *pb.Member) spec.Member {
	return spec.Member{
		ID:       m.GetId(),
		Address:  m.GetAddress(),
		Version:  m.GetVersion(),
		Slots:    int(m.GetSlots()),
		Draining: m.GetDraining(),
		Leader:   m.GetLeader(),
	}
}

func decodeTime(m *timestamppb.Timestamp) time.Time {
	if m == nil {
		return time.Time{}
	}
	return m.AsTime()
}

// NewJobID returns an id that no other job has, and that sorts by time.
func NewJobID() string {
	now := time.Now().UTC()
	return fmt.Sprintf("%s-%03d%s", now.Format("20060102-150405"), now.Nanosecond()/1e6, strings.ToLower(rand.Text()[:7]))
}

var jobIDPattern = regexp.MustCompile(`^\d{8}-\d{6}-\d{3}[a-z2-7]{7}$`)

// IsJobID reports whether NewJobID could have made id.
func IsJobID(id string) bool { return jobIDPattern.MatchString(id) }
