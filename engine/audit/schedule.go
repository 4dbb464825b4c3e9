// Package audit measures whether attacks carry over to trained models: with their weights fixed
// (evasion), and after training on the changed graph (poisoning).
//
// An audit is a list of trials, each of which can run anywhere and always gives the same answer. A
// [Schedule] says what the trial at a position is, a [Subject] runs it, and a [Tally] sums them up.
package audit

import "github.com/graphsiege/graphsiege/engine/spec"

// A Schedule orders the trials by split, victim, retraining, target and method. So neighbouring
// trials share the one model that is trained on the clean graph.
type Schedule struct {
	spec.Audit
	// Targets counts the targets of each split.
	Targets []int
}

// A Slot is a place in a schedule. Its numbers are positions in their lists.
type Slot struct{ Split, Victim, Retrain, Target, Method int }

// TrialsPerAttack returns how often each attack is tried.
func (s Schedule) TrialsPerAttack() int { return len(s.Victims) * s.Retrains }

// Trials returns the number of trials.
func (s Schedule) Trials() (sum int) {
	for _, targets := range s.Targets {
		sum += targets * len(s.Methods) * s.TrialsPerAttack()
	}
	return sum
}

// At returns the slot at a position, which must be below [Schedule.Trials].
func (s Schedule) At(position int) (slot Slot) {
	position, slot.Method = position/len(s.Methods), position%len(s.Methods)
	for position >= s.Targets[slot.Split]*s.TrialsPerAttack() {
		position -= s.Targets[slot.Split] * s.TrialsPerAttack()
		slot.Split++
	}
	position, slot.Target = position/s.Targets[slot.Split], position%s.Targets[slot.Split]
	slot.Victim, slot.Retrain = position/s.Retrains, position%s.Retrains
	return slot
}
