package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/attack"
	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
	"github.com/graphsiege/graphsiege/internal/htmlreport"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/runs"
	"github.com/graphsiege/graphsiege/internal/wire"
)

// A submission is one invocation of attack, audit or demo.
type submission struct {
	spec          spec.Spec // its Graph, Surrogate and Model are arguments until they are uploaded
	graphOptions  dataset.Options
	source        modelSource
	idFiles       []string // that flags named as @file
	saveSurrogate string
	results       sinks
	detach        bool
	key           string
	remote        remote
	embedded      embedded
	out           *output

	// What was read from files. Each is nil if its argument names an upload, or is absent.
	graph   *graph.Graph
	weights []byte
	model   *model.Model
	notes   []string
	saved   *outputFile
}

// readFiles finds every fault that it can, before anything is uploaded or trained.
func (a *submission) readFiles(ctx context.Context) (err error) {
	var cleaned dataset.Report
	if a.remote.isUploaded(a.spec.Graph) && workersCanApply(a.graphOptions) && a.source.logitsPath == "" {
		a.spec.LargestComponent, a.spec.Binarize = a.graphOptions.LargestComponent, a.graphOptions.Binarize
	} else if a.graph, cleaned, err = a.remote.readGraph(ctx, a.spec.Graph, a.graphOptions); err != nil {
		return err
	} else if err := needLabels(a.graph, a.spec.Graph); err != nil {
		return err
	}
	a.notes = cleaned.Notes()
	if a.source.given() {
		loaded, err := a.source.load(ctx, &a.remote, a.graph, a.graphOptions)
		if err != nil {
			return err
		}
		a.graph, a.model, a.notes = loaded.graph, loaded.model, append(a.notes, loaded.notes...)
	}
	if a.graph != nil {
		if err := attack.Check(a.graph, a.model, a.spec); err != nil && cleaned.DroppedNodes > 0 {
			return fmt.Errorf("%s, largest component: %w", a.spec.Graph, err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", a.spec.Graph, err)
		}
	}
	return a.readSurrogate()
}

func (a *submission) readSurrogate() error {
	path := a.spec.Surrogate
	if path == "" || a.remote.isUploaded(path) {
		return nil
	}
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
	return nil
}

func (a *submission) run(ctx context.Context, load func(context.Context) error) (err error) {
	inputs := slices.Concat(graphFiles(a.spec.Graph, a.graphOptions), a.idFiles, a.source.files(), []string{a.spec.Surrogate})
	defer a.results.Close()
	if err := a.results.open(inputs...); err != nil {
		return err
	}
	if a.saved, err = createOutput(a.saveSurrogate, inputs...); err != nil {
		return err
	}
	defer a.saved.Close()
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
	return conclude(ctx, run, err, a.results.flags(a.out))
}

func (a *submission) runRemote(ctx context.Context, load func(context.Context) error) error {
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

func (a *submission) submit(ctx context.Context, c *client.Client, key string) (*client.Job, error) {
	s := a.spec
	upload := func(reference *string, kind spec.ArtifactKind, content io.ReaderAt) error {
		uploaded, err := c.Upload(ctx, kind, content)
		if *reference = uploaded.Digest; err != nil {
			return fmt.Errorf("uploading the %v: %w", kind, err)
		}
		return nil
	}
	var err error
	if a.graph != nil {
		err = upload(&s.Graph, spec.GraphArtifact, a.graph.WithoutAttributes().Encode())
	}
	if err == nil && a.weights != nil {
		err = upload(&s.Surrogate, spec.SurrogateArtifact, bytes.NewReader(a.weights))
	}
	if err == nil && a.model != nil {
		err = upload(&s.Model, spec.ModelArtifact, bytes.NewReader(modelfile.Encode(a.model)))
	}
	if err != nil {
		return nil, err
	}
	if a.weights, a.model = nil, nil; !a.results.wantReport() { // embedded workers need the memory
		a.graph = nil
	}
	job, err := c.SubmitOnce(ctx, key, s)
	return job, neitherFileNorUpload(err)
}

func (a *submission) follow(ctx context.Context, c *client.Client, job *client.Job) error {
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
	run := htmlreport.Run{Graph: a.graph, Name: filepath.Base(a.spec.Graph), Job: info, Command: commandLine(ctx)}
	return streamResults(ctx, c, run, a.out, &a.results, 0)
}
