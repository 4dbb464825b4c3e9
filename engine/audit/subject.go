package audit

import (
	"context"

	"github.com/graphsiege/graphsiege/engine/attack"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/portable"
	"github.com/graphsiege/graphsiege/engine/model"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
)

// A Subject is one training of one victim on one split. Once its control is trained, it is safe for
// concurrent use.
type Subject struct {
	trial  spec.Trial // what all its trials share
	graph  *graph.Graph
	split  graph.Split
	layers *model.Model
	recipe model.Recipe
	// control is trained on the clean graph. It is also fixed, unless the victim's weights are given.
	control, fixed *model.Applied
}

// NewSubject describes the slot's victim. Given is the spec's model on g, or nil.
func NewSubject(g *graph.Graph, given *model.Applied, s spec.Spec, slot Slot) (_ *Subject, err error) {
	victim, seed := s.FullAudit().Victims[slot.Victim], s.Attack(slot.Split, s.Method).Seed
	subject := &Subject{trial: spec.Trial{Split: slot.Split, Victim: victim, Retrain: slot.Retrain}, graph: g, split: g.Split(seed), recipe: model.Usual}
	subject.recipe.Seed = seed*spec.MaxRetrains + uint64(slot.Retrain)
	if victim == spec.GivenModel {
		subject.fixed, subject.layers = given, given.Model
	} else {
		subject.layers, err = model.Architecture{Kind: model.Kind(victim)}.New(g)
	}
	return subject, err
}

// Bytes estimates the memory of one training.
func (s *Subject) Bytes() int64 { return s.graph.Bytes() + s.layers.Bytes(s.graph.Info()) }

// TrainControl trains the victim on the clean graph.
func (s *Subject) TrainControl(ctx context.Context) (err error) {
	if s.control, err = s.train(ctx, graph.NewOverlay(s.graph)); err != nil {
		return err
	}
	if s.fixed != nil {
		s.trial.Accuracy = s.fixed.Info().Accuracy.Correct
	} else {
		s.fixed, s.trial.Accuracy = s.control, s.control.Accuracy(s.split.Nodes(graph.Test)).Correct
	}
	return s.control.Check()
}

func (s *Subject) train(ctx context.Context, o *graph.Overlay) (*model.Applied, error) {
	trained, err := s.layers.Train(ctx, o, s.split, s.recipe)
	if err != nil {
		return nil, err
	}
	return trained.Apply(s.graph)
}

// Try returns an attack's result with its trial. Poisoning starts from the control's seed, so that
// the flips are all that differs.
func (s *Subject) Try(ctx context.Context, method spec.Method, a attack.Outcome) (_ spec.Result, err error) {
	q, changed, poisoned := a.Query, graph.NewOverlay(s.graph), s.control
	for _, m := range q.Moves {
		m.Apply(changed)
	}
	if len(q.Moves) > 0 {
		if poisoned, err = s.train(ctx, changed); err != nil {
			return spec.Result{}, err
		}
	}
	margin := func(logits []float64) float64 {
		portable.Softmax(logits)
		return surrogate.Lead(logits, q.Label)
	}
	var e model.Evaluator
	trial := s.trial
	trial.Method, trial.DegreeStatistic = method, a.DegreeStatistic
	trial.Clean, trial.Control = margin(s.fixed.LogitsOf(nil, q.Target)), margin(s.control.LogitsOf(nil, q.Target))
	trial.Evasion = margin(e.Logits(s.fixed, changed, q.Target))
	trial.Poisoning = margin(e.Logits(poisoned, changed, q.Target))
	a.Result.Trial = &trial
	return a.Result, nil
}

// TrialEffort estimates the time of a trial, in the units of [attack.Problem.Effort].
func TrialEffort(info spec.GraphInfo) int {
	const passesPerTraining = 100
	return passesPerTraining * attack.PassEffort(info)
}
