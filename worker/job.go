package worker

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/graphsiege/graphsiege/engine/attack"
	"github.com/graphsiege/graphsiege/engine/gfattack"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// This file rebuilds a job from its task. Each value pins those that it is made from:
//
//	sequence → job → tables, spectrum → replica → file
//	             └─→ inputs ──────────────┘

// inputs are what a job has before its surrogate.
type inputs struct {
	spec spec.Spec
	*replica
	pinnedBytes int64 // of the spec and the replica
	wholeBytes  int64 // of those, the tables and the job
}

// A job is an attack: all of a plain job, or one method on one split of an audit.
type job struct {
	*inputs
	problem *attack.Problem
	targets []int32
	bytes   int64 // of all that it pins
}

// entryBytes is charged for every job, so that many small ones cannot pile up without bound.
const entryBytes = 64 << 10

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
		s := wire.DecodeSpec(m)
		if err := replica.check(s); err != nil {
			return nil, err
		}
		const decodedPerEncoded, perNode = 4, 5
		own := entryBytes + decodedPerEncoded*int64(proto.Size(m))
		// Refusing the whole here is what lets a later shortage of memory count as passing.
		pinned := own + task.GetGraph().GetSize() + replica.heapBytes
		whole := pinned + nettack.TableBytes(replica.graph.Info()) +
			entryBytes + int64(perNode*(replica.graph.Nodes()+len(m.GetTargets().GetIds())))
		if s.Audit != nil { // its agenda, and the attack under way
			whole += 2 * entryBytes
		}
		if err := c.memory.admit("the graph with its tables", whole); err != nil {
			return nil, err
		}
		return &inputs{spec: s, replica: replica, pinnedBytes: pinned, wholeBytes: whole}, e.charge("the spec", own)
	})
}

// keyOf names what a task's folder and surrogates decide.
func keyOf(task *pb.Task, what string) string {
	return what + " " + task.GetFolder() + strings.Join(wire.Each(task.GetSurrogates(), (*pb.Artifact).GetDigest), "")
}

// job returns the attack on a split by the method with that position in the spec's list.
func (c *Cache) job(ctx context.Context, task *pb.Task, split, method int) (*job, func(), error) {
	if split >= len(task.GetSurrogates()) {
		return nil, nil, spec.Invalidf("the task names no surrogate")
	}
	return acquire(ctx, c.memory, keyOf(task, fmt.Sprint("job ", split, method)), func(ctx context.Context, e *entry) (*job, error) {
		in, release, err := c.inputs(ctx, task)
		if err != nil {
			return nil, err
		}
		e.keep(release)
		s, surrogate, parts := in.spec.Attack(split, in.spec.Methods()[method]), task.GetSurrogates()[split], attack.Parts{Model: in.model}
		if err := c.memory.admit("the graph with its surrogate", in.pinnedBytes+surrogate.GetSize()); err != nil {
			return nil, err
		}
		if parts.Tables, release, err = c.tables(ctx, task, in.replica, surrogate); err != nil {
			return nil, err
		}
		e.keep(release)
		j := &job{inputs: in, bytes: in.wholeBytes}
		if attack.NeedsSpectrum(s) {
			j.bytes += gfattack.Bytes(in.graph.Info())
			if err := c.memory.admit("the graph with its spectrum", j.bytes); err != nil {
				return nil, err
			}
			if parts.Spectrum, release, err = c.spectrum(ctx, in.replica); err != nil {
				return nil, err
			}
			e.keep(release)
		}
		if j.problem, err = attack.NewProblem(ctx, parts, s); err != nil {
			return nil, err
		}
		if j.targets, err = j.problem.Targets(); err != nil {
			return nil, err
		}
		j.bytes += j.problem.Bytes()
		if err := c.memory.admit("this method on this graph", j.bytes+j.problem.SearchBytes()); err != nil {
			return nil, err
		}
		return j, e.charge("the list of targets", entryBytes+j.problem.Bytes()+int64(4*len(j.targets)+in.graph.Nodes()/8))
	})
}

func (j *job) effort() (sum int) {
	for _, target := range j.targets {
		sum += j.problem.Effort(target)
	}
	return sum
}

// flips returns the sum of the targets' budgets.
func (j *job) flips() (sum int) {
	for _, target := range j.targets {
		sum += j.spec.Budget.For(j.graph.Degree(target))
	}
	return sum
}

func (j *job) overview() spec.Overview {
	o := j.problem.Overview(j.targets, j.spec.Audit != nil)
	o.Notes = slices.Concat(j.cleaned.Notes(), j.modelNotes, o.Notes)
	return o
}

// checksum continues a checksum over the list of targets.
func (j *job) checksum(sum uint32) uint32 {
	list := make([]byte, 0, 4*len(j.targets))
	for _, target := range j.targets {
		list = binary.LittleEndian.AppendUint32(list, uint32(target))
	}
	return crc32.Update(sum, crc32.IEEETable, list)
}
