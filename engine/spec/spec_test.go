package spec_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
)

func TestSpecJSON(t *testing.T) {
	checkJSON(t, spec.Spec{
		Graph: "cora", Seed: 3, Targets: spec.Targets{Set: spec.All}, Budget: spec.Budget{Flips: 1, PlusDegree: true},
		Perturb: spec.EdgesAndFeatures, Only: spec.AddOnly, Influencers: 5, DegreeTest: spec.Constraint{Use: spec.On, Threshold: 0.01},
	}, `{"graph":"cora","seed":3,"method":"nettack","targets":{"set":"all"},"budget":"degree+1","perturb":"both","only":"add","influencers":5,`+
		`"degree_test":{"use":"on","threshold":0.01},"cooccurrence_test":{"use":"auto"},"plan":"auto"}`)
}

func TestValidSpecs(t *testing.T) {
	for _, s := range []spec.Spec{
		{},
		{Targets: spec.Targets{IDs: []string{"a"}}, Attackers: []string{"b"}, Budget: spec.Budget{Flips: spec.MaxFlips}},
		{Targets: spec.Targets{Random: 5}, Influencers: spec.MaxAttackers, DegreeTest: spec.Constraint{Use: spec.Off}},
		{Perturb: spec.EdgesAndFeatures, DegreeTest: spec.Constraint{Threshold: 50}, CooccurrenceTest: spec.Constraint{Threshold: 0.9}},
	} {
		if err := s.Validate(); err != nil {
			t.Errorf("%+v: %v", s, err)
		}
	}
}

func TestInvalidSpecs(t *testing.T) {
	for _, c := range []struct {
		words string
		spec  spec.Spec
	}{
		{"perturb unknown(9)", spec.Spec{Perturb: 9}},
		{"only unknown(9)", spec.Spec{Only: 9}},
		{"plan unknown(9)", spec.Spec{Plan: 9}},
		{"targets unknown(9)", spec.Spec{Targets: spec.Targets{Set: 9}}},
		{"-1 influencers", spec.Spec{Influencers: -1}},
		{"10001 influencers", spec.Spec{Influencers: spec.MaxAttackers + 1}},
		{"10001 attackers", spec.Spec{Attackers: make([]string, spec.MaxAttackers+1)}},
		{"not both", spec.Spec{Influencers: 1, Attackers: []string{"a"}}},
		{"may hold 5000000 ids", spec.Spec{Frozen: make([]string, spec.MaxListedNodes+1)}},
		{"list of targets is empty", spec.Spec{Targets: spec.Targets{IDs: []string{}}}},
		{"-1 random targets", spec.Spec{Targets: spec.Targets{Random: -1}}},
		{"one way only", spec.Spec{Targets: spec.Targets{IDs: []string{"a"}, Random: 1}}},
		{"one way only", spec.Spec{Targets: spec.Targets{Random: 1, Set: spec.All}}},
		{"budget of -1", spec.Spec{Budget: spec.Budget{Flips: -1}}},
		{"degree test does not apply", spec.Spec{Perturb: spec.Features, DegreeTest: spec.Constraint{Use: spec.On}}},
		{"co-occurrence test does not apply", spec.Spec{CooccurrenceTest: spec.Constraint{Threshold: 0.1}}},
		{"degree test is set to unknown(9)", spec.Spec{DegreeTest: spec.Constraint{Use: 9}}},
		{"threshold is -1", spec.Spec{DegreeTest: spec.Constraint{Threshold: -1}}},
		{"threshold is NaN", spec.Spec{DegreeTest: spec.Constraint{Threshold: math.NaN()}}},
		{"threshold is +Inf", spec.Spec{DegreeTest: spec.Constraint{Threshold: math.Inf(1)}}},
		{"threshold is 1", spec.Spec{Perturb: spec.Features, CooccurrenceTest: spec.Constraint{Threshold: 1}}},
		{"test is off", spec.Spec{DegreeTest: spec.Constraint{Use: spec.Off, Threshold: 0.1}}},
	} {
		wantInvalid(t, c.spec.Validate(), c.words)
	}
}

func TestWhenDegreesAreTested(t *testing.T) {
	for _, c := range []struct {
		spec  spec.Spec
		nodes int
		want  bool
	}{
		{spec.Spec{}, 99, false},
		{spec.Spec{}, 100, true},
		{spec.Spec{DegreeTest: spec.Constraint{Use: spec.On}}, 5, true},
		{spec.Spec{DegreeTest: spec.Constraint{Threshold: 0.1}}, 5, true},
		{spec.Spec{DegreeTest: spec.Constraint{Use: spec.Off}}, 100, false},
		{spec.Spec{Perturb: spec.Features}, 100, false},
	} {
		if got := c.spec.TestsDegrees(c.nodes); got != c.want {
			t.Errorf("%+v, perturbing %v, on %d nodes: got %v", c.spec.DegreeTest, c.spec.Perturb, c.nodes, got)
		}
	}
}

func ExampleTargets_String() {
	fmt.Println(spec.Targets{})
	fmt.Println(spec.Targets{Random: 40})
	fmt.Println(spec.Targets{IDs: []string{"ada", "bo"}})
	// Output:
	// paper
	// random:40
	// 2 listed
}
