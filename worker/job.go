package worker

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	"github.com/graphsiege/graphsiege/internal/wire/taskwire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// This file rebuilds a job from its task. Each value pins those that it is made from:
//
//	sequence → job → tables → replica → file
//	             └─→ inputs ───┘

// A replica is a graph as a job sees it, after its options.
type replica struct {
	entry     *entry
	graph     *graph.Graph
	cleaned   dataset.Report
	heapBytes int64 // beyond its mapped file
}

// inputs are what a job has before its surrogate.
type inputs struct {
	spec spec.Spec
	*replica
	pinnedBytes int64 // of the spec and the replica
	wholeBytes  int64 // of those, the tables and the job
}

type job struct {
	*inputs
	problem *nettack.Problem
	targets []int32
}

// entryBytes is charged for every job, so that many small ones cannot pile up without bound.
const entryBytes = 64 << 10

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

func (c *Cache) replica(ctx context.Context, task *pb.Task, m *pb.Spec) (*replica, func(), error) {
	options := dataset.Options{LargestComponent: m.GetLargestComponent(), Binarize: m.GetBinarize()}
	key := fmt.Sprint("graph ", task.GetGraph().GetDigest(), options.LargestComponent, options.Binarize)
	return acquire(ctx, c.memory, key, func(ctx context.Context, e *entry) (_ *replica, err error) {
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

func (c *Cache) inputs(ctx context.Context, task *pb.Task) (*inputs, func(), error) {
	return acquire(ctx, c.memory, "inputs "+task.GetFolder(), func(ctx context.Context, e *entry) (*inputs, error) {
		m, err := c.sources.fetchSpec(ctx, task)
		if err != nil {
			return nil, err
		}
		replica, release, err := c.replica(ctx, task, m)
		if err != nil {
			return nil, err
		}
		e.keep(release)
		const decodedPerEncoded, perNode = 4, 5
		own := entryBytes + decodedPerEncoded*int64(proto.Size(m))
		// Refusing the whole here is what lets a later shortage of memory count as passing.
		pinned := own + task.GetGraph().GetSize() + replica.heapBytes
		whole := pinned + nettack.TableBytes(replica.graph.Info()) +
			entryBytes + int64(perNode*(replica.graph.Nodes()+len(m.GetTargets().GetIds())))
		if err := c.memory.admit("the graph with its tables", whole); err != nil {
			return nil, err
		}
		return &inputs{spec: wire.DecodeSpec(m), replica: replica, pinnedBytes: pinned, wholeBytes: whole}, e.charge("the spec", own)
	})
}

// tables must be called with the replica pinned.
func (c *Cache) tables(ctx context.Context, task *pb.Task, r *replica) (*nettack.Tables, func(), error) {
	key := fmt.Sprintf("tables %s %s", r.entry.key, task.GetSurrogate().GetDigest())
	return acquire(ctx, c.memory, key, func(ctx context.Context, e *entry) (*nettack.Tables, error) {
		e.keep(r.entry.pin())
		data, release, err := c.file(ctx, task.GetSource(), task.GetSurrogate())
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

func (c *Cache) job(ctx context.Context, task *pb.Task) (*job, func(), error) {
	if task.GetSurrogate() == nil {
		return nil, nil, spec.Invalidf("the task names no surrogate")
	}
	key := "job " + task.GetFolder() + task.GetSurrogate().GetDigest()
	return acquire(ctx, c.memory, key, func(ctx context.Context, e *entry) (*job, error) {
		in, release, err := c.inputs(ctx, task)
		if err != nil {
			return nil, err
		}
		e.keep(release)
		if err := c.memory.admit("the graph with its surrogate", in.pinnedBytes+task.GetSurrogate().GetSize()); err != nil {
			return nil, err
		}
		tables, release, err := c.tables(ctx, task, in.replica)
		if err != nil {
			return nil, err
		}
		e.keep(release)
		j := &job{inputs: in}
		if j.problem, err = nettack.NewProblem(tables, in.spec); err != nil {
			return nil, err
		}
		if j.targets, err = j.problem.Targets(); err != nil {
			return nil, err
		}
		return j, e.charge("the list of targets", entryBytes+int64(4*len(j.targets)+in.graph.Nodes()/8))
	})
}

// flips returns the sum of the targets' budgets.
func (j *job) flips() (sum int) {
	for _, target := range j.targets {
		sum += j.spec.Budget.For(j.graph.Degree(target))
	}
	return sum
}

func (j *job) overview() spec.Overview {
	o := j.problem.Overview()
	o.Targets, o.Notes = len(j.targets), slices.Concat(j.cleaned.Notes(), o.Notes)
	return o
}
