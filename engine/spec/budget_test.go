package spec_test

import (
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
)

func TestBudgetText(t *testing.T) {
	for text, want := range map[string]struct {
		text        string
		forDegree10 int
	}{
		"5":            {"5", 5},
		" 100000 ":     {"100000", 100_000},
		"degree":       {"degree", 10},
		"degree+0":     {"degree", 10},
		"degree+2":     {"degree+2", 12},
		" Degree + 3 ": {"degree+3", 13},
	} {
		var b spec.Budget
		if err := b.UnmarshalText([]byte(text)); err != nil || b.String() != want.text || b.For(10) != want.forDegree10 {
			t.Errorf("%q: got %v, For(10) = %d, error %v; want %+v", text, b, b.For(10), err, want)
		}
	}
}

func TestZeroBudgetIsDegreePlusTwo(t *testing.T) {
	if b := (spec.Budget{}); b.String() != "degree+2" || b.For(3) != 5 {
		t.Errorf("got %v, For(3) = %d", b, b.For(3))
	}
}

func TestBadBudgets(t *testing.T) {
	for _, text := range []string{
		"", "0", "-1", "1.5", "1 0", "five", "100001", "99999999999999999999",
		"degree2", "degree-1", "degree+", "degree+-1", "degrees", "degree+100001",
	} {
		t.Run(text, func(t *testing.T) {
			wantInvalid(t, new(spec.Budget).UnmarshalText([]byte(text)), "budget")
		})
	}
}
