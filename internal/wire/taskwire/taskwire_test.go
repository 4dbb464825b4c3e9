package taskwire

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

func TestOpeningRoundTrip(t *testing.T) {
	want := nettack.Opening{
		Query:       nettack.Query{Target: 1, Label: 2, Attackers: []int32{3}, Moves: []nettack.Move{1<<62 | 4}},
		Result:      spec.Result{Target: "a", Attackers: []string{"b"}, Flips: []spec.Flip{}},
		Budget:      5,
		UntilBroken: true,
	}
	if diff := cmp.Diff(want, DecodeOpening(EncodeOpening(want))); diff != "" {
		t.Error(diff)
	}
}

func TestCandidateRoundTrip(t *testing.T) {
	for finding, want := range map[pb.Finding]nettack.Candidate{
		pb.Finding_FINDING_NONE_ADMISSIBLE: {Finding: nettack.NoneAdmissible},
		pb.Finding_FINDING_NO_GAIN:         {Finding: nettack.NoGain},
		pb.Finding_FINDING_FOUND:           {Finding: nettack.Found, Move: 7, Broken: true, Flip: spec.Flip{Kind: spec.RemoveEdge, Node: "a", Other: "b", Margin: -0.1}},
	} {
		m := EncodeCandidate(want)
		if diff := cmp.Diff(want, DecodeCandidate(m)); diff != "" || m.GetFinding() != finding {
			t.Errorf("%v is sent as %v\n%s", finding, m.GetFinding(), diff)
		}
	}
}
