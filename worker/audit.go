package worker

import (
	"cmp"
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
		for victim := range a.Victims {
			subject, err := audit.NewSubject(in.graph, in.model, in.spec, audit.Slot{Victim: victim})
			if err != nil {
				return nil, err
			}
			if err := c.memory.admit(training, in.wholeBytes+2*subject.Bytes()); err != nil { // itself, and one poisoned twin
				return nil, err
			}
		}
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
		a.effort = a.Trials() * attack.TrainingEffort(in.graph.Info())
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

// runTrials runs a range of an audit's trials.
func (s service) runTrials(ctx context.Context, task *pb.Task, a *agenda, positions *pb.Range) (*pb.Segment, error) {
	if err := checkRange(positions, a.Trials()); err != nil {
		return nil, err
	}
	segment := new(pb.Segment)
	for position := positions.GetFrom(); position < positions.GetTo(); position++ {
		slot := a.At(int(position))
		outcome, err := s.outcome(ctx, task, slot)
		if err != nil {
			return nil, err
		}
		result, err := s.try(ctx, task, slot, a.Methods[slot.Method], outcome)
		if err != nil {
			return nil, err
		}
		segment.Results = append(segment.Results, result)
	}
	return segment, nil
}

// outcome returns the slot's attack, which serves every victim and retraining.
func (s service) outcome(ctx context.Context, task *pb.Task, slot audit.Slot) (attack.Outcome, error) {
	key := keyOf(task, fmt.Sprint("outcome ", slot.Split, slot.Method, slot.Target))
	c, release, err := acquire(ctx, s.Cache.memory, key, func(_ context.Context, e *entry) (*chore[attack.Outcome], error) {
		const perOutcome = 2048
		return newChore(e, attack.Outcome{}), e.charge("an attack", int64(len(key)+perOutcome))
	})
	if err != nil {
		return attack.Outcome{}, err
	}
	defer release()
	if err := c.finish(ctx, func() error {
		j, release, err := s.Cache.job(ctx, task, slot.Split, slot.Method)
		if err != nil {
			return err
		}
		defer release()
		return s.withSearch(j, nettack.Whole, func(search *attack.Search, turns *turnTaker) error {
			end, err := turns.run(ctx, j.targets[slot.Target])
			if err != nil {
				return err
			}
			const perFlip = 128
			c.value, err = search.Conclude(end)
			return cmp.Or(err, c.entry.charge("an attack", int64(perFlip*len(end.Query.Moves))))
		})
	}); err != nil {
		return attack.Outcome{}, err
	}
	return c.value, nil
}

const training = "training this victim on this graph"

// subject returns the slot's victim, whose control serves every target and method.
func (c *Cache) subject(ctx context.Context, task *pb.Task, slot audit.Slot) (*chore[*audit.Subject], func(), error) {
	key := keyOf(task, fmt.Sprint("subject ", slot.Split, slot.Victim, slot.Retrain))
	return acquire(ctx, c.memory, key, func(ctx context.Context, e *entry) (*chore[*audit.Subject], error) {
		in, release, err := c.inputs(ctx, task)
		if err != nil {
			return nil, err
		}
		e.keep(release)
		subject, err := audit.NewSubject(in.graph, in.model, in.spec, slot)
		if err != nil {
			return nil, err
		}
		return newChore(e, subject), e.charge(training, subject.Bytes())
	})
}

// try returns the slot's trial as a segment holds it.
func (s service) try(ctx context.Context, task *pb.Task, slot audit.Slot, method spec.Method, outcome attack.Outcome) ([]byte, error) {
	subject, release, err := s.Cache.subject(ctx, task, slot)
	if err != nil {
		return nil, err
	}
	defer release()
	unreserve, err := s.Cache.memory.reserve(training, subject.value.Bytes())
	if err != nil {
		return nil, err
	}
	defer unreserve()
	turns := s.takeTurns(nil)
	defer turns.leave()
	if err := subject.finish(ctx, func() error { return subject.value.TrainControl(ctx, turns.take) }); err != nil {
		return nil, err
	}
	result, err := subject.value.Try(ctx, method, outcome, turns.take)
	if err != nil {
		return nil, err
	}
	return wire.MarshalResult(result)
}
