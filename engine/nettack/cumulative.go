package nettack

import (
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Cumulative is a search on a graph of its own, which keeps the flips of earlier targets. Its
// answers depend only on the flips that it has kept, so replaying them restores it. It is not safe
// for concurrent use.
type Cumulative struct {
	search *Search
	editor *graph.Editor
	// edited holds the ends of the flips that the tables have yet to follow.
	edited   graph.Set
	affected graph.Set // scratch
}

// CumulativeBytes estimates the memory of a [Cumulative] that keeps up to that many flips.
func CumulativeBytes(info spec.GraphInfo, flips int) int64 {
	const perNode, perEdge, perFlip = 2 * 24, 2 * 4, 48
	flips = min(flips, 2*(info.Nodes+info.Edges)) // larger budgets are seldom used up
	return TableBytes(info) + int64(perNode*info.Nodes+perEdge*info.Edges+perFlip*flips)
}

// NewCumulative copies the problem's tables, and leaves them as they are.
func (p *Problem) NewCumulative() *Cumulative {
	editor, nodes := graph.NewEditor(p.Graph), p.Graph.Nodes()
	own := *p
	own.Tables = &Tables{
		Model:    p.Fork(editor.Live()),
		classes:  p.classes,
		tuning:   p.tuning,
		moved:    graph.NewSet(nodes),
		degrees:  p.degrees,
		features: p.features, // so the links between features stay those of the original graph
	}
	own.index()
	return &Cumulative{search: own.NewSearch(Whole), editor: editor, edited: graph.NewSet(nodes), affected: graph.NewSet(nodes)}
}

// Open is [Search.Open] on the graph with every flip kept so far.
func (c *Cumulative) Open(target int32) Opening {
	c.updateTables()
	return c.search.Open(target)
}

// Step is [Search.Step] for the target that was opened last.
func (c *Cumulative) Step(q Query) (Candidate, error) { return c.search.Step(q) }

// Keep makes one target's flips part of the graph that later targets find. It fails only for flips
// that were made on another graph, and c is then of no further use.
func (c *Cumulative) Keep(flips []spec.Flip) error {
	t := c.search.Tables
	for _, f := range flips {
		if err := c.editor.Apply(f); err != nil {
			return err
		}
		a, _ := t.Graph.Find(f.Node)
		c.edited.Append(a)
		if f.Kind.OfEdge() {
			v, _ := t.Graph.Find(f.Other)
			c.edited.Append(v)
			step := int(stepOf(f.Kind.Adds()))
			t.degrees = t.degrees.flipped(t.Graph.Degree(a)-step, t.Graph.Degree(v)-step, f.Kind.Adds())
		}
	}
	return nil
}

// updateTables waits for the next target, so that a long replay computes each row once.
func (c *Cumulative) updateTables() {
	s := c.search
	for _, v := range c.edited.Members() {
		c.affected.Append(v)
		for _, w := range s.Graph.Neighbors(v) {
			c.affected.Append(w)
		}
	}
	s.Update(c.edited.Members(), c.affected.Members())
	for _, v := range c.affected.Members() {
		s.measureSpreads(v)
		s.moved.Append(v)
	}
	c.edited.Clear()
	c.affected.Clear()
	s.startDegreeTest()

	if s.spentOnMoved >= s.indexCost*float64(s.Graph.Nodes()*s.classes) {
		s.index()
		s.spentOnMoved = 0
	}
}
