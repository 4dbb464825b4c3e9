package worker

import (
	"context"
	"fmt"

	"github.com/graphsiege/graphsiege/engine/attack"
	"github.com/graphsiege/graphsiege/engine/audit"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// An agenda is what an audit has to do. It pins nothing, so only one split need be in memory.
type agenda struct {
	audit.Schedule
	effort   int
	checksum uint32
}

func (c *Cache) agenda(ctx context.Context, task *pb.Task) (*agenda, func(), error) {
	return acquire(ctx, c.memory, keyOf(task, "agenda"), func(ctx context.Context, e *entry) (*agenda, error) {
		in, release, err := c.inputs(ctx, task)
		if err != nil {
			return nil, err
		}
		defer release()
		a := &agenda{Schedule: audit.Schedule{Audit: in.spec.FullAudit()}}
		for split := range a.Splits {
			j, release, err := c.job(ctx, task, split, 0)
			if err != nil {
				return nil, err
			}
			a.Targets, a.checksum = append(a.Targets, len(j.targets)), j.checksum(a.checksum)
			release()
		}
		if a.Trials() > spec.MaxTrials {
			return nil, spec.Invalidf("the audit has %d trials, each a training, and the limit is %d; give fewer targets, splits or retrainings", a.Trials(), spec.MaxTrials)
		}
		a.effort = a.Trials() * audit.TrialEffort(in.graph.Info())
		return a, e.charge("the audit", entryBytes)
	})
}

// describe returns the audit's overview, given its first attack.
func (a *agenda) describe(first *job) spec.Overview {
	o := first.overview()
	o.Audit, o.Targets = &a.Audit, a.Trials()
	if first.graph.HasSplit() && a.Splits > 1 {
		o.Notes = append(o.Notes, "The split is given, so the audit's splits all use it. They differ in their random targets and their training seeds.")
	}
	return o
}

// runTrials runs a range of an audit's trials. Each takes a turn of its own at a slot.
func (s service) runTrials(ctx context.Context, task *pb.Task, in *inputs, positions *pb.Range) (*pb.Segment, error) {
	a, release, err := s.Cache.agenda(ctx, task)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := checkRange(positions, a.Trials()); err != nil {
		return nil, err
	}
	turns := s.takeTurns(nil)
	defer turns.leave()
	segment := new(pb.Segment)
	for position := positions.GetFrom(); position < positions.GetTo(); position++ {
		if err := turns.take(ctx); err != nil {
			return nil, err
		}
		result, err := s.Cache.trial(ctx, task, in, a.At(int(position)))
		if err != nil {
			return nil, err
		}
		segment.Results = append(segment.Results, result)
	}
	return segment, nil
}

func (c *Cache) trial(ctx context.Context, task *pb.Task, in *inputs, slot audit.Slot) ([]byte, error) {
	outcome, release, err := c.outcome(ctx, task, slot)
	if err != nil {
		return nil, err
	}
	release()
	subject, release, err := c.subject(ctx, task, slot)
	if err != nil {
		return nil, err
	}
	defer release()
	unreserve, err := c.memory.reserve(training, subject.Bytes())
	if err != nil {
		return nil, err
	}
	defer unreserve()
	result, err := subject.Try(ctx, in.spec.Methods()[slot.Method], outcome)
	if err != nil {
		return nil, err
	}
	return wire.MarshalResult(result)
}

// outcome returns the slot's attack, which serves every victim and retraining.
func (c *Cache) outcome(ctx context.Context, task *pb.Task, slot audit.Slot) (attack.Outcome, func(), error) {
	key := keyOf(task, fmt.Sprint("outcome ", slot.Split, slot.Method, slot.Target))
	return acquire(ctx, c.memory, key, func(ctx context.Context, e *entry) (none attack.Outcome, _ error) {
		j, release, err := c.job(ctx, task, slot.Split, slot.Method)
		if err != nil {
			return none, err
		}
		defer release()
		unreserve, err := c.reserve(j.inputs, "this method on this graph", j.problem.SearchBytes())
		if err != nil {
			return none, err
		}
		defer unreserve()
		search := j.problem.NewSearch(nettack.Whole)
		defer search.Close()
		outcome, err := search.Attack(ctx, j.targets[slot.Target])
		if err != nil {
			return none, err
		}
		const perOutcome, perFlip = 2048, 128
		return outcome, e.charge("an attack", int64(len(key)+perOutcome+perFlip*len(outcome.Query.Moves)))
	})
}

const training = "training this victim on this graph"

// subject returns the slot's victim as trained on the clean graph, which serves every target and method.
func (c *Cache) subject(ctx context.Context, task *pb.Task, slot audit.Slot) (*audit.Subject, func(), error) {
	key := keyOf(task, fmt.Sprint("subject ", slot.Split, slot.Victim, slot.Retrain))
	return acquire(ctx, c.memory, key, func(ctx context.Context, e *entry) (*audit.Subject, error) {
		in, release, err := c.inputs(ctx, task)
		if err != nil {
			return nil, err
		}
		e.keep(release)
		subject, err := audit.NewSubject(in.graph, in.model, in.spec, slot)
		if err != nil {
			return nil, err
		}
		if err := c.memory.admit(training, in.wholeBytes+2*subject.Bytes()); err != nil { // itself, and one poisoned twin
			return nil, err
		}
		if err := e.charge(training, subject.Bytes()); err != nil {
			return nil, err
		}
		return subject, subject.TrainControl(ctx)
	})
}
