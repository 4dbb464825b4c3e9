package nettack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// anyClass is the goal of an attack that is content with any wrong class.
const anyClass = -1

// A Problem is a spec, checked against a graph. It is safe for concurrent use.
type Problem struct {
	*Tables
	// original fixes the targets' labels and budgets. It differs from Tables only in a [Cumulative].
	original   *Tables
	spec       spec.Spec
	goal       int32       // the class to have predicted, or anyClass
	degreeTest *degreeTest // nil if it is off
	named
}

// named holds the nodes that a spec lists.
type named struct {
	targets, attackers []int32
	frozen             graph.Set
}

// Check reports, as a [spec.ErrInvalid], why s cannot run on g whatever the surrogate. It is
// cheap, so a caller can fail before it trains one.
func Check(g *graph.Graph, s spec.Spec) error {
	_, _, err := resolve(g, s)
	return err
}

// NewProblem checks s against the tables' graph. Its errors match [spec.ErrInvalid].
func NewProblem(t *Tables, s spec.Spec) (*Problem, error) {
	nodes, goal, err := resolve(t.Graph, s)
	if err != nil {
		return nil, err
	}
	p := &Problem{Tables: t, original: t, spec: s, goal: goal, named: nodes}
	p.startDegreeTest()
	return p, nil
}

// startDegreeTest takes the degrees as they stand for the clean ones.
func (p *Problem) startDegreeTest() {
	if p.spec.TestsDegrees(p.Graph.Nodes()) {
		p.degreeTest = newDegreeTest(p.degrees, cmp.Or(p.spec.DegreeTest.Threshold, spec.DefaultDegreeThreshold))
	}
}

func resolve(g *graph.Graph, s spec.Spec) (n named, goal int32, err error) {
	if err := cmp.Or(s.Validate(), checkFeatureFlips(g, s)); err != nil {
		return n, 0, err
	}
	goal = anyClass
	if s.TargetClass != "" {
		if goal = int32(slices.Index(g.Classes(), s.TargetClass)); goal < 0 {
			return n, 0, spec.Invalidf("target class %q is not one of the graph's classes: %s", s.TargetClass, abridge(g.Classes()))
		}
	}
	targets, targetsErr := lookup(g, "target", s.Targets.IDs)
	attackers, attackersErr := lookup(g, "attacker", s.Attackers)
	frozen, frozenErr := lookup(g, "frozen node", s.Frozen)
	if err := cmp.Or(targetsErr, attackersErr, frozenErr); err != nil {
		return n, 0, err
	}
	n = named{targets: targets, frozen: graph.NewSet(g.Nodes())}
	for _, v := range frozen {
		n.frozen.Append(v)
	}
	for _, a := range attackers {
		if n.frozen.Has(a) {
			return n, 0, spec.Invalidf("node %q is both an attacker and frozen", g.ID(a))
		}
		if !slices.Contains(n.attackers, a) {
			n.attackers = append(n.attackers, a)
		}
	}
	return n, goal, nil
}

func checkFeatureFlips(g *graph.Graph, s spec.Spec) error {
	switch features := g.Features(); {
	case s.Perturb == spec.Edges:
		return nil
	case features.Columns == 0:
		return spec.Invalidf("feature flips need features, and the graph has none")
	case !features.Binary():
		return spec.Invalidf("feature flips need features that are 0 or 1, and the graph has other values; binarize them, or perturb only edges")
	case features.Columns > spec.MaxFlippableFeatures && s.CooccurrenceTest.Use != spec.Off:
		return spec.Invalidf("the co-occurrence test handles up to %d features, and the graph has %d", spec.MaxFlippableFeatures, features.Columns)
	default:
		return nil
	}
}

func lookup(g *graph.Graph, role string, ids []string) ([]int32, error) {
	nodes := make([]int32, len(ids))
	for i, id := range ids {
		var found bool
		if nodes[i], found = g.Find(id); !found {
			return nil, spec.Invalidf("%s %.100q is not in the graph, whose %d ids run from %q to %q",
				role, id, g.Nodes(), g.ID(0), g.ID(int32(g.Nodes()-1)))
		}
	}
	return nodes, nil
}

func abridge(names []string) string {
	const shown = 12
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

func (p *Problem) flipsEdges() bool    { return p.spec.Perturb != spec.Features }
func (p *Problem) flipsFeatures() bool { return p.spec.Perturb != spec.Edges }
func (p *Problem) mayAdd() bool        { return p.spec.Only != spec.RemoveOnly }
func (p *Problem) mayRemove() bool     { return p.spec.Only != spec.AddOnly }
