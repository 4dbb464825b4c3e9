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
func (s *Subject) Bytes() int64 { return s.layers.TrainingBytes(s.graph) }

// A Pause is called before each epoch, and may let other work run.
type Pause func(context.Context) error

// TrainControl trains the victim on the clean graph.
func (s *Subject) TrainControl(ctx context.Context, pause Pause) (err error) {
	if s.control, err = s.train(ctx, graph.NewOverlay(s.graph), pause); err != nil {
		return err
	}
	accuracy := s.control.Accuracy(s.split.Nodes(graph.Test))
	if s.trial.Victim == spec.GivenModel {
		accuracy = s.fixed.Info().Accuracy
	} else {
		s.fixed = s.control
	}
	s.trial.Accuracy, s.trial.Majority = accuracy.Correct, accuracy.Majority
	return s.control.Check()
}

func (s *Subject) train(ctx context.Context, o *graph.Overlay, pause Pause) (*model.Applied, error) {
	recipe := s.recipe
	recipe.BeforeEpoch = pause
	trained, err := s.layers.Train(ctx, o, s.split, recipe)
	if err != nil {
		return nil, err
	}
	return trained.Apply(s.graph)
}

// Try returns an attack's result with its trial. Poisoning starts from the control's seed, so that
// the flips are all that differs.
func (s *Subject) Try(ctx context.Context, method spec.Method, a attack.Outcome, pause Pause) (_ spec.Result, err error) {
	q, changed, poisoned := a.Query, graph.NewOverlay(s.graph), s.control
	for _, m := range q.Moves {
		m.Apply(changed)
	}
	if len(q.Moves) > 0 {
		if poisoned, err = s.train(ctx, changed, pause); err != nil {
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
