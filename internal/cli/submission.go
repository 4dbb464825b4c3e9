package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/runs"
	"github.com/graphsiege/graphsiege/internal/wire"
)

// An attack is one invocation of the attack command.
type attack struct {
	spec          spec.Spec // its Graph and Surrogate are arguments until they are uploaded
	graphOptions  dataset.Options
	idFiles       []string // that flags named as @file
	saveSurrogate string
	results       resultsFile
	detach        bool
	key           string
	remote        remote
	embedded      embedded
	out           *output

	// What was read from files. Each is nil if its argument names an upload, or is absent.
	graph   *graph.Graph
	weights []byte
	notes   []string
	saved   *outputFile
}

// readFiles finds every fault that it can, before anything is uploaded or trained.
func (a *attack) readFiles(ctx context.Context) error {
	if a.remote.isUploaded(a.spec.Graph) && workersCanApply(a.graphOptions) {
		a.spec.LargestComponent, a.spec.Binarize = a.graphOptions.LargestComponent, a.graphOptions.Binarize
	} else {
		g, cleaned, err := a.remote.readGraph(ctx, a.spec.Graph, a.graphOptions)
		if err != nil {
			return err
		}
		if len(g.Classes()) == 0 {
			return spec.Invalidf("%s: the graph has no labels; give a table of them with --nodes, and name their column with --label-column", a.spec.Graph)
		}
		if err := nettack.Check(g, a.spec); err != nil {
			if cleaned.DroppedNodes > 0 {
				return fmt.Errorf("%s, largest component: %w", a.spec.Graph, err)
			}
			return fmt.Errorf("%s: %w", a.spec.Graph, err)
		}
		a.graph, a.notes = g, cleaned.Notes()
	}
	if path := a.spec.Surrogate; path != "" && !a.remote.isUploaded(path) {
		weights, err := dataset.ReadWeights(path)
		if err != nil {
			return err
		}
		if a.graph != nil {
			if err := surrogate.CheckWeights(a.graph, weights); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
		a.weights = dataset.EncodeWeights(weights)
	}
	return nil
}

func (a *attack) run(ctx context.Context, load func(context.Context) error) (err error) {
	inputs := slices.Concat(graphFiles(a.spec.Graph, a.graphOptions), a.idFiles, []string{a.spec.Surrogate})
	defer a.results.Close()
	if err := a.results.open(inputs...); err != nil {
		return err
	}
	if a.saveSurrogate != "" {
		if err := refuseToReplace(a.saveSurrogate, inputs...); err != nil {
			return err
		}
		if a.saved, err = createFile(a.saveSurrogate); err != nil {
			return err
		}
		defer a.saved.Close()
	}
	if a.remote.given() {
		return a.runRemote(ctx, load)
	}

	var run *runs.Run
	var starting errgroup.Group
	starting.Go(func() (err error) {
		run, err = a.embedded.home.New(ctx, a.embedded.workers)
		return err
	})
	if err := cmp.Or(load(ctx), starting.Wait()); err != nil {
		if run != nil {
			return errors.Join(err, run.Discard())
		}
		return err
	}
	job, err := a.submit(ctx, run.Client, run.ID)
	if err == nil {
		err = a.follow(ctx, run.Client, job)
	}
	return conclude(ctx, run, err)
}

func (a *attack) runRemote(ctx context.Context, load func(context.Context) error) error {
	c, err := a.remote.connect()
	if err != nil {
		return err
	}
	defer c.Close()
	if err := load(ctx); err != nil {
		return err
	}
	job, err := a.submit(ctx, c, cmp.Or(a.key, wire.NewJobID()))
	if err != nil {
		return err
	}
	if !a.detach {
		return leaveRunning(ctx, job, a.follow(ctx, c, job))
	}
	report.Notes(a.out.stderr(), a.notes)
	info, err := job.Info(ctx)
	if err != nil {
		return leaveRunning(ctx, job, err)
	}
	return show(a.out, info, func(w io.Writer, job spec.Job) error {
		_, err := fmt.Fprintln(w, job.ID)
		return err
	})
}

// leaveRunning adds the job's id to an error, since a job on a cluster outlives its client.
func leaveRunning(ctx context.Context, job *client.Job, err error) error {
	switch {
	case err == nil || errors.Is(err, spec.ErrInvalid) || errors.Is(err, spec.ErrNotFound):
		return err
	case ctx.Err() != nil:
		return fmt.Errorf("interrupted; job %s goes on: see 'graphsiege jobs results' and 'graphsiege jobs cancel'", job.ID())
	default:
		return fmt.Errorf("job %s: %w", job.ID(), err)
	}
}

func (a *attack) submit(ctx context.Context, c *client.Client, key string) (*client.Job, error) {
	if a.graph != nil {
		uploaded, err := c.Upload(ctx, spec.GraphArtifact, a.graph.WithoutAttributes().Encode())
		if err != nil {
			return nil, fmt.Errorf("uploading the graph: %w", err)
		}
		a.spec.Graph, a.graph = uploaded.Digest, nil // embedded workers need the memory
	}
	if a.weights != nil {
		uploaded, err := c.Upload(ctx, spec.SurrogateArtifact, bytes.NewReader(a.weights))
		if err != nil {
			return nil, fmt.Errorf("uploading the surrogate: %w", err)
		}
		a.spec.Surrogate, a.weights = uploaded.Digest, nil
	}
	job, err := c.SubmitOnce(ctx, key, a.spec)
	return job, neitherFileNorUpload(err)
}

func (a *attack) follow(ctx context.Context, c *client.Client, job *client.Job) error {
	info, err := awaitOverview(ctx, job, a.out)
	if err != nil {
		return err
	}
	if a.saved != nil {
		if err := a.saved.fill(func(w io.Writer) error { return c.Download(ctx, info.Surrogate, w) }); err != nil {
			return err
		}
	}
	info.Overview.Notes = append(a.notes, info.Overview.Notes...)
	return streamResults(ctx, job, *info.Overview, a.out, &a.results, 0)
}
