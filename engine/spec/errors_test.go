package spec_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
)

func wantInvalid(t *testing.T, err error, words string) {
	t.Helper()
	if !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), words) {
		t.Errorf("error = %v, want an ErrInvalid that says %q", err, words)
	}
}

func TestErrorfMatchesItsCategoryAndCause(t *testing.T) {
	categories := []error{
		spec.ErrInvalid, spec.ErrNotFound, spec.ErrConflict, spec.ErrExhausted,
		spec.ErrUnauthenticated, spec.ErrUnavailable, spec.ErrAborted,
	}
	for i, category := range categories {
		err := fmt.Errorf("job 7: %w", spec.Errorf(category, "shard %d: %w", 3, io.EOF))
		if want := "job 7: shard 3: EOF"; err.Error() != want || !errors.Is(err, io.EOF) {
			t.Errorf("error = %q, want %q and a match for its cause", err, want)
		}
		for j, other := range categories {
			if errors.Is(err, other) != (i == j) {
				t.Errorf("an error of category %q: Is(%q) = %v", category, other, i != j)
			}
		}
	}
}
