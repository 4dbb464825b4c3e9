// Package runs keeps the embedded clusters of commands that were given no server. Each run has one
// job and a directory of its own, so runs go on side by side. A run that finishes leaves nothing
// behind; one that is interrupted stays until it is resumed or deleted.
package runs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/standalone"
	"github.com/graphsiege/graphsiege/internal/wire"
)

// A Home is the directory that holds the runs.
type Home string

// DefaultHome returns the home in the user's cache directory or, for a user without one, a private
// place among the temporary files.
func DefaultHome() Home {
	dir, err := os.UserCacheDir()
	if err != nil {
		return Home(filepath.Join(os.TempDir(), fmt.Sprint("graphsiege-runs-", os.Getuid())))
	}
	return Home(filepath.Join(dir, "graphsiege", "runs"))
}

// A Run is an embedded cluster that is running.
type Run struct {
	// ID is the id of its job.
	ID      string
	Client  *client.Client
	dir     string
	cluster *standalone.Cluster
}

// New starts a run, whose job is yet to be submitted.
func (h Home) New(ctx context.Context, workers int) (*Run, error) {
	id := wire.NewJobID()
	run, err := h.start(ctx, id, workers)
	if err != nil {
		_ = os.RemoveAll(filepath.Join(string(h), id)) // it may never have been made
		return nil, fmt.Errorf("starting a cluster in %s (see --runs-dir): %w", h, err)
	}
	return run, nil
}

// Open starts an earlier run again, with its job stopped. One that is going on in another process
// is [standalone.ErrInUse].
func (h Home) Open(ctx context.Context, id string, workers int) (*Run, error) {
	ids, err := h.IDs()
	if err != nil {
		return nil, err
	}
	notFound := spec.Errorf(spec.ErrNotFound, "there is no interrupted run %q; for a job on a cluster, give --server", id)
	if !slices.Contains(ids, id) {
		return nil, notFound
	}
	run, err := h.start(ctx, id, workers)
	if err != nil {
		return nil, err
	}
	switch err := run.Client.Job(id).Cancel(ctx); {
	case errors.Is(err, spec.ErrNotFound): // it was killed before it had a job
		return nil, errors.Join(notFound, run.Discard())
	case err != nil:
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

func (h Home) start(ctx context.Context, id string, workers int) (*Run, error) {
	dir := filepath.Join(string(h), id)
	cluster, err := standalone.Start(ctx, standalone.Config{Dir: dir, Workers: workers, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, err
	}
	return &Run{ID: id, Client: cluster.Client, dir: dir, cluster: cluster}, nil
}

// IDs lists the runs, oldest first.
func (h Home) IDs() ([]string, error) {
	entries, err := os.ReadDir(string(h))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	// A home that a user has named may hold other things, which must never be taken for runs.
	return slices.DeleteFunc(wire.Each(entries, fs.DirEntry.Name), func(name string) bool { return !wire.IsJobID(name) }), err
}

// Jobs yields the job of every run. Of one that is going on in another process, only the id is known.
func (h Home) Jobs(ctx context.Context) iter.Seq2[spec.Job, error] {
	return func(yield func(spec.Job, error) bool) {
		ids, err := h.IDs()
		if err != nil {
			yield(spec.Job{}, err)
			return
		}
		for _, id := range ids {
			job := spec.Job{ID: id, State: spec.Running}
			run, err := h.Open(ctx, id, 0)
			switch {
			case errors.Is(err, spec.ErrNotFound):
				continue
			case errors.Is(err, standalone.ErrInUse):
			case err != nil:
				job.State, job.Err = spec.Failed, err
			default:
				job, err = run.Client.Job(id).Info(ctx)
				if err = errors.Join(err, run.Close()); err != nil {
					yield(job, err)
					return
				}
			}
			if !yield(job, nil) {
				return
			}
		}
	}
}

// Close stops the run, and keeps it.
func (r *Run) Close() error { return r.cluster.Close() }

// Discard stops the run, and removes it.
func (r *Run) Discard() error { return errors.Join(r.Close(), os.RemoveAll(r.dir)) }
