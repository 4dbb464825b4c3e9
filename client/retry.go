package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

const (
	// firstContactPatience covers a server that is just starting, but not a mistyped address.
	firstContactPatience = 2 * time.Second
	// roundPause separates rounds of attempts on all the coordinators.
	roundPause = 100 * time.Millisecond
)

// An attempt is one try of a call on one coordinator.
type attempt struct {
	coordinator
	watchdog *wire.Watchdog
	// progressed says that a stream has delivered something, so the client's patience starts afresh.
	progressed bool
	// repeated says that an earlier attempt may have taken effect.
	repeated bool
}

// retry makes attempts, on one coordinator after another, until one gets an answer.
func (c *Client) retry(ctx context.Context, try func(context.Context, *attempt) error) error {
	failingSince, failures, silences := time.Now(), 0, 0
	for index, repeated := int(c.preferred.Load()), false; ; index, repeated = (index+1)%len(c.coordinators), true {
		// If all have been silent in turn, the call may just be slow.
		attemptCtx, watchdog := wire.Watch(ctx, wire.Patience<<min(silences/len(c.coordinators), 5))
		a := attempt{coordinator: c.coordinators[index], watchdog: watchdog, repeated: repeated}
		err := watchdog.Finish(try(attemptCtx, &a))
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		unreachable := errors.Is(err, wire.ErrConnectionLost) || errors.Is(err, wire.ErrSilent)
		if !unreachable || a.progressed {
			c.answered.Store(true)
		}
		if !errors.Is(err, ErrUnavailable) {
			c.preferred.Store(int64(index))
			return err
		}

		if a.progressed {
			failingSince, failures, silences = time.Now(), 0, 0
		}
		if errors.Is(err, wire.ErrSilent) {
			silences++
		}
		if failures++; failures%len(c.coordinators) != 0 {
			continue
		}
		patience := c.patience
		if !c.answered.Load() {
			patience = min(patience, firstContactPatience)
		}
		if time.Since(failingSince) > patience {
			return fmt.Errorf("cannot reach the coordinator at %s: %w", a.address, err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(roundPause):
		}
	}
}

// A method is an RPC as a method expression, such as pb.JobServiceClient.GetJob.
type method[Service, Request, Response any] func(Service, context.Context, Request, ...grpc.CallOption) (Response, error)

func callJobs[Request, Response any](ctx context.Context, c *Client, m method[pb.JobServiceClient, Request, Response], request Request) (response Response, err error) {
	err = c.retry(ctx, func(ctx context.Context, a *attempt) (err error) {
		response, err = m(a.jobs, ctx, request)
		return err
	})
	return response, err
}

func callArtifacts[Request, Response any](ctx context.Context, c *Client, m method[pb.ArtifactServiceClient, Request, Response], request Request) (response Response, err error) {
	err = c.retry(ctx, func(ctx context.Context, a *attempt) (err error) {
		response, err = m(a.artifacts, ctx, request)
		return err
	})
	return response, err
}

// delete repeats a deletion. Finding nothing is then no error: the lost attempt may have worked.
func (c *Client) delete(ctx context.Context, try func(context.Context, *attempt) error) error {
	return c.retry(ctx, func(ctx context.Context, a *attempt) error {
		if err := wire.DecodeError(try(ctx, a)); !a.repeated || !errors.Is(err, ErrNotFound) {
			return err
		}
		return nil
	})
}

// follow yields the messages of a stream, and calls open again whenever the stream breaks. It
// yields an error last, or ends when the server ends the stream.
func follow[M any](ctx context.Context, c *Client, open func(context.Context, *attempt) (grpc.ServerStreamingClient[M], error)) iter.Seq2[*M, error] {
	return func(yield func(*M, error) bool) {
		stopped := false
		err := c.retry(ctx, func(ctx context.Context, a *attempt) error {
			stream, err := open(ctx, a)
			if err != nil {
				return err
			}
			for receive := wire.Watched(a.watchdog, stream.Recv); !stopped; {
				m, err := receive()
				if errors.Is(err, io.EOF) {
					break
				}
				if err != nil {
					return err
				}
				a.progressed, stopped = true, !yield(m, nil)
			}
			return nil
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

// pages yields the items of a paged listing.
func pages[M, T any](convert func(M) T, page func(token string) (items []M, next string, err error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for token := ""; ; {
			items, next, err := page(token)
			if err != nil {
				var none T
				yield(none, err)
				return
			}
			for _, item := range items {
				if !yield(convert(item), nil) {
					return
				}
			}
			if token = next; token == "" {
				return
			}
		}
	}
}
