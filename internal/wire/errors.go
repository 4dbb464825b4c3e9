package wire

import (
	"context"
	"errors"
	"strings"
	"syscall"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// categories pairs errors with codes. In each direction the first match counts.
var categories = []struct {
	err  error
	code codes.Code
}{
	{spec.ErrInvalid, codes.InvalidArgument},
	{spec.ErrNotFound, codes.NotFound},
	{spec.ErrConflict, codes.FailedPrecondition},
	{spec.ErrExhausted, codes.ResourceExhausted},
	{spec.ErrUnauthenticated, codes.Unauthenticated},
	{spec.ErrUnavailable, codes.Unavailable},
	{spec.ErrAborted, codes.Aborted},
	{context.Canceled, codes.Canceled},
	{context.DeadlineExceeded, codes.DeadlineExceeded},
	{syscall.ENOSPC, codes.ResourceExhausted},
	{syscall.EDQUOT, codes.ResourceExhausted},
	{syscall.EFBIG, codes.ResourceExhausted},
}

var errInternal = errors.New("internal error")

func codeOf(err error) codes.Code {
	for _, c := range categories {
		if errors.Is(err, c.err) {
			return c.code
		}
	}
	return codes.Internal
}

func categoryOf(code codes.Code) error {
	for _, c := range categories {
		if c.code == code {
			return c.err
		}
	}
	return errInternal
}

// validText makes a message fit a protobuf string, even if it quotes a broken file.
func validText(message string) string { return strings.ToValidUTF8(message, "\uFFFD") }

// EncodeError converts a handler's error to a status.
func EncodeError(err error) error {
	if _, isStatus := err.(interface{ GRPCStatus() *status.Status }); isStatus || err == nil {
		return err
	}
	s := status.New(codeOf(err), validText(err.Error()))
	if s.Code() == codes.Unavailable {
		if detailed, err := s.WithDetails(&errdetails.RetryInfo{}); err == nil {
			s = detailed
		}
	}
	return s.Err()
}

// ErrConnectionLost marks the [spec.ErrUnavailable] that came from the transport, and not from a
// live peer that asks to be tried again.
var ErrConnectionLost = errors.New("connection lost")

// DecodeError converts a status to an error of package spec's categories. It leaves other errors alone.
func DecodeError(err error) error {
	withStatus, ok := err.(interface{ GRPCStatus() *status.Status })
	if !ok {
		return err
	}
	s := withStatus.GRPCStatus()
	decoded := spec.Errorf(categoryOf(s.Code()), "%s", s.Message())
	if s.Code() == codes.Unavailable && len(s.Details()) == 0 {
		return spec.Errorf(ErrConnectionLost, "%w", decoded)
	}
	return decoded
}
