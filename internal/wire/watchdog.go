package wire

import (
	"context"
	"errors"
	"time"

	"github.com/graphsiege/graphsiege/engine/spec"
)

const (
	// HeartbeatInterval is the longest that a stream with heartbeats stays quiet.
	HeartbeatInterval = time.Second
	// Patience is how long a silent peer is given at first. A paused process keeps its connections
	// open, and gRPC's pings would take 15 seconds to notice.
	Patience = 4 * HeartbeatInterval
)

// A Watchdog cancels a call whose peer stays silent.
type Watchdog struct {
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer
	patience time.Duration
}

// ErrSilent marks the [spec.ErrUnavailable] of a call that a [Watchdog] cancelled.
var ErrSilent = errors.New("silent peer")

// Watch returns a context for a call, which ends once the peer has been waited on for that long.
// The wait starts now. End the call with [Watchdog.Finish].
func Watch(ctx context.Context, patience time.Duration) (context.Context, *Watchdog) {
	w := &Watchdog{patience: patience}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	w.timer = time.AfterFunc(patience, func() { w.cancel(ErrSilent) })
	return w.ctx, w
}

// Pause stops the wait, for time that is the caller's own.
func (w *Watchdog) Pause() { w.timer.Stop() }

// Restart begins a new wait.
func (w *Watchdog) Restart() { w.timer.Reset(w.patience) }

// Finish releases the context, and returns the call's error, decoded.
func (w *Watchdog) Finish(err error) error {
	w.Pause()
	defer w.cancel(nil)
	if err != nil && errors.Is(context.Cause(w.ctx), ErrSilent) {
		return spec.Errorf(ErrSilent, "%w", spec.Errorf(spec.ErrUnavailable, "no answer within %v", w.patience))
	}
	return DecodeError(err)
}

// Watched returns receive with the watchdog running only while it waits.
func Watched[M any](w *Watchdog, receive func() (M, error)) func() (M, error) {
	return func() (M, error) {
		w.Restart()
		defer w.Pause()
		return receive()
	}
}
