package audit

import (
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/graphsiege/graphsiege/engine/spec"
)

func TestScheduleVisitsEverySlotInOrder(t *testing.T) {
	s := Schedule{Audit: spec.Audit{Methods: make([]spec.Method, 3), Victims: make([]spec.Victim, 2), Retrains: 4}, Targets: []int{5, 1, 2}}
	var want, got []Slot
	for split, targets := range s.Targets {
		for victim := range s.Victims {
			for retrain := range s.Retrains {
				for i := range targets * len(s.Methods) {
					want = append(want, Slot{split, victim, retrain, i / len(s.Methods), i % len(s.Methods)})
				}
			}
		}
	}
	for position := range s.Trials() {
		got = append(got, s.At(position))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// The intervals are the score method's in Table I of Newcombe, Statistics in Medicine 17 (1998).
func TestWilsonAgainstPublishedIntervals(t *testing.T) {
	for counts, want := range map[[2]float64]spec.Interval{{81, 263}: {0.2553, 0.3662}, {15, 148}: {0.0624, 0.1605}, {0, 20}: {0, 0.1611}, {1, 29}: {0.0061, 0.1718}} {
		if got := wilson(counts[0]/counts[1], counts[1]); !cmp.Equal(got, want, cmpopts.EquateApprox(0, 5e-5)) {
			t.Errorf("%v of %v: got %.4f, want %v", counts[0], counts[1], got, want)
		}
	}
}

func TestRetrainingsDoNotNarrowAnInterval(t *testing.T) {
	tally := NewTally(spec.Spec{Audit: &spec.Audit{Methods: []spec.Method{spec.FGA}}}, 1000)
	for retrain := range 10 {
		for target := range 20 {
			trial := spec.Trial{Method: spec.FGA, Victim: spec.GCN, Retrain: retrain, Accuracy: 0.8, Clean: 1, Control: 1, Evasion: float64(retrain - 4), DegreeStatistic: float64(target) / 4000}
			r := spec.Result{Target: strconv.Itoa(target), Flips: make([]spec.Flip, target%2), Trial: &trial}
			if target < 3 {
				r.Stop = spec.StopNoSurrogate
			}
			tally.Add(r)
		}
	}
	want := []spec.Verdict{{
		Method: spec.FGA, Victim: spec.GCN, Clean: 1, Control: 1, Evasion: 0.5, Poisoning: 0,
		CleanInterval: wilson(1, 20), ControlInterval: wilson(1, 20), EvasionInterval: wilson(0.5, 20), PoisoningInterval: wilson(0, 20),
		Accuracy: 0.8, Attacks: 20, Trials: 200, Flips: 0.5, Blocked: 3, Noticeable: 4, DegreeStatistic: 19. / 4000,
	}}
	if diff := cmp.Diff(want, tally.Verdicts(), cmpopts.EquateApprox(0, 1e-12)); diff != "" {
		t.Error(diff)
	}
}
