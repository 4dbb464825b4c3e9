package coordinator

import (
	"context"
	"fmt"

	"github.com/graphsiege/graphsiege/engine/audit"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// succeed ends a job whose results are all stored. An audit gets its verdicts in the same write, so
// none is ever seen that rests on part of the trials.
func (r *run) succeed(ctx context.Context, total int) (err error) {
	var verdicts []*pb.Verdict
	if r.spec.Audit != nil {
		if verdicts, err = r.verdicts(ctx, total); err != nil {
			return err
		}
	}
	_, err = r.update(ctx, func(record *pb.JobRecord) {
		record.Job.Done, record.Job.Verdicts = uint64(total), verdicts
		end(record.GetJob(), pb.JobState_JOB_STATE_SUCCEEDED)
	})
	return err
}

func (r *run) verdicts(ctx context.Context, total int) ([]*pb.Verdict, error) {
	tally := audit.NewTally(r.spec, int(r.record.GetJob().GetOverview().GetGraph().GetNodes()))
	for first := 0; first < total; first += int(r.record.GetSegmentSize()) {
		segment, err := persist(ctx, storePatience, func() (*pb.Segment, error) { return r.segment(ctx, r.record, first) })
		if err != nil {
			return nil, err
		}
		for _, encoded := range segment.GetResults() {
			result, err := wire.UnmarshalResult(encoded)
			if err != nil || result.Trial == nil {
				return nil, fmt.Errorf("the stored trials from number %d on are damaged", first+1)
			}
			tally.Add(result)
		}
	}
	return wire.Each(tally.Verdicts(), wire.EncodeVerdict), nil
}
