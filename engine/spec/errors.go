package spec

import (
	"errors"
	"fmt"
)

// The categories of failure. Test for them with [errors.Is]; they survive the trip over gRPC.
var (
	// ErrInvalid marks a file or request that no retry can fix.
	ErrInvalid = errors.New("invalid input")
	// ErrNotFound marks a job, graph or surrogate that the cluster does not have.
	ErrNotFound = errors.New("not found")
	// ErrConflict marks a request that the present state forbids, such as deleting a graph in use.
	ErrConflict = errors.New("conflict")
	// ErrExhausted marks a stated limit that was passed, or a disk or memory that is full.
	ErrExhausted = errors.New("resource exhausted")
	// ErrUnauthenticated marks a missing or wrong token.
	ErrUnauthenticated = errors.New("unauthenticated")
	// ErrUnavailable marks a peer that cannot be reached. The same call may succeed later.
	ErrUnavailable = errors.New("unavailable")
	// ErrAborted marks a job that was cancelled, or that failed for a reason no other category covers.
	ErrAborted = errors.New("job aborted")
)

// Errorf is [fmt.Errorf] for an error that also matches category. The category adds no text.
func Errorf(category error, format string, args ...any) error {
	return categorized{category: category, cause: fmt.Errorf(format, args...)}
}

// Invalidf is [Errorf] for [ErrInvalid].
func Invalidf(format string, args ...any) error {
	return Errorf(ErrInvalid, format, args...)
}

type categorized struct{ category, cause error }

func (e categorized) Error() string   { return e.cause.Error() }
func (e categorized) Unwrap() []error { return []error{e.category, e.cause} }
