package worker

import (
	"bytes"
	"context"
	"fmt"

	"github.com/graphsiege/graphsiege/engine/attack"
	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/gfattack"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/modelfile"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire/taskwire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// A replica is a graph as a job sees it, after its options.
type replica struct {
	entry     *entry
	graph     *graph.Graph
	cleaned   dataset.Report
	heapBytes int64 // beyond its mapped file
	// model is the job's, or nil. The graph has its split, if it brings one.
	model      *model.Applied
	modelNotes []string
}

func (c *Cache) file(ctx context.Context, source string, artifact *pb.Artifact) ([]byte, func(), error) {
	if artifact.GetSize() == 0 {
		return nil, nil, spec.Invalidf("the file is empty")
	}
	return acquire(ctx, c.memory, "file "+artifact.GetDigest(), func(ctx context.Context, e *entry) ([]byte, error) {
		if err := e.charge("the file", artifact.GetSize()); err != nil {
			return nil, err
		}
		data, err := c.replicas.open(ctx, source, artifact)
		if data != nil {
			e.keep(func() { _ = data.Unmap() })
		}
		return data, err
	})
}

func replicaKey(task *pb.Task, m *pb.Spec) string {
	return fmt.Sprint("graph ", task.GetGraph().GetDigest(), m.GetLargestComponent(), m.GetBinarize())
}

// bareReplica leaves the model out.
func (c *Cache) bareReplica(ctx context.Context, task *pb.Task, m *pb.Spec) (*replica, func(), error) {
	options := dataset.Options{LargestComponent: m.GetLargestComponent(), Binarize: m.GetBinarize()}
	return acquire(ctx, c.memory, replicaKey(task, m), func(ctx context.Context, e *entry) (_ *replica, err error) {
		r, mapped := &replica{entry: e}, false
		if inline := m.GetInlineGraph(); inline != nil {
			r.graph, r.cleaned, err = taskwire.DecodeInlineGraph(inline).Graph(options)
		} else {
			data, release, fetchErr := c.file(ctx, task.GetSource(), task.GetGraph())
			if fetchErr != nil {
				return nil, fmt.Errorf("the graph: %w", fetchErr)
			}
			e.keep(release)
			mapped = !options.LargestComponent && !options.Binarize && bytes.HasPrefix(data, []byte(graph.Magic))
			r.graph, r.cleaned, err = dataset.DecodeGraph(data, options)
		}
		if err != nil {
			return nil, fmt.Errorf("the graph: %w", err)
		}
		if !mapped {
			r.heapBytes = r.graph.Bytes()
		}
		return r, e.charge("the graph", r.heapBytes)
	})
}

func (c *Cache) replica(ctx context.Context, task *pb.Task, m *pb.Spec) (*replica, func(), error) {
	if task.GetModel() == nil {
		return c.bareReplica(ctx, task, m)
	}
	return acquire(ctx, c.memory, replicaKey(task, m)+" with "+task.GetModel().GetDigest(), func(ctx context.Context, e *entry) (*replica, error) {
		bare, release, err := c.bareReplica(ctx, task, m)
		if err != nil {
			return nil, err
		}
		e.keep(release)
		r := *bare
		r.entry = e
		if err := r.addModel(ctx, c, task); err != nil {
			return nil, fmt.Errorf("the model: %w", err)
		}
		return &r, nil
	})
}

func (r *replica) addModel(ctx context.Context, c *Cache, task *pb.Task) error {
	data, release, err := c.file(ctx, task.GetSource(), task.GetModel())
	if err != nil {
		return err
	}
	defer release()
	m, err := modelfile.Decode(data, modelfile.Options{})
	if err != nil {
		return err
	}
	if r.graph, r.modelNotes, err = m.WithSplit(r.graph); err != nil {
		return err
	}
	bytes := m.Bytes(r.graph.Info())
	r.heapBytes += bytes
	if err := c.memory.admit("it", task.GetGraph().GetSize()+task.GetModel().GetSize()+r.heapBytes); err != nil {
		return err
	}
	if err := r.entry.charge("it", bytes); err != nil {
		return err
	}
	if r.model, err = m.Apply(r.graph); err != nil {
		return err
	}
	return r.model.Check()
}

func (r *replica) check(s spec.Spec) error {
	if r.model == nil {
		return attack.Check(r.graph, nil, s)
	}
	return attack.Check(r.graph, r.model.Model, s)
}

// tables must be called with the replica pinned.
func (c *Cache) tables(ctx context.Context, task *pb.Task, r *replica, surrogate *pb.Artifact) (*nettack.Tables, func(), error) {
	key := fmt.Sprintf("tables %s %s", r.entry.key, surrogate.GetDigest())
	return acquire(ctx, c.memory, key, func(ctx context.Context, e *entry) (*nettack.Tables, error) {
		e.keep(r.entry.pin())
		data, release, err := c.file(ctx, task.GetSource(), surrogate)
		if err != nil {
			return nil, fmt.Errorf("the surrogate: %w", err)
		}
		weights, err := dataset.DecodeWeights(data)
		release()
		if err != nil {
			return nil, fmt.Errorf("the surrogate: %w", err)
		}
		if err := e.charge("the graph's tables", nettack.TableBytes(r.graph.Info())); err != nil {
			return nil, err
		}
		return nettack.NewTables(r.graph, weights)
	})
}

// spectrum must be called with the replica pinned.
func (c *Cache) spectrum(ctx context.Context, r *replica) (*gfattack.Scorer, func(), error) {
	return acquire(ctx, c.memory, "spectrum "+r.entry.key, func(ctx context.Context, e *entry) (*gfattack.Scorer, error) {
		e.keep(r.entry.pin())
		if err := e.charge("the graph's spectrum", gfattack.Bytes(r.graph.Info())); err != nil {
			return nil, err
		}
		return gfattack.New(ctx, r.graph)
	})
}
