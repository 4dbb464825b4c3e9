package graph

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// An Editor is a private copy of a graph, to which flips are applied. It copies only the rows that
// they change, and leaves the original alone. It is not safe for concurrent use.
type Editor struct {
	live  Graph
	named map[entry]struct{} // by some flip so far
}

// An entry is what a flip sets: a pair of nodes with the lower first, or a node and a feature.
type entry struct {
	node, other int32
	feature     bool
}

// editedRows holds the rows of a matrix that an [Editor] has replaced, and nil for the others. It
// is empty in every other graph.
type editedRows [][]int32

// NewEditor returns an editor of g without flips.
func NewEditor(g *Graph) *Editor {
	e := &Editor{live: *g, named: map[entry]struct{}{}}
	e.live.edited = make(editedRows, g.Nodes())
	if g.features.Binary() {
		e.live.features.edited = make(editedRows, g.Nodes())
	}
	return e
}

// Live returns a view that follows the flips, for reading node by node. A slice from it is valid
// until the next flip. To write the graph, or derive another from it, use [Editor.Graph].
func (e *Editor) Live() *Graph { return &e.live }

// Graph returns the graph as it stands. Later flips do not change it.
func (e *Editor) Graph() *Graph {
	g := e.live
	g.adjacency = adjacency{starts: make([]int64, 1, g.Nodes()+1), ends: make([]int32, 0, 2*g.Edges())}
	nodes := e.live.EveryNode()
	for _, v := range nodes {
		g.ends = append(g.ends, e.live.Neighbors(v)...)
		g.starts = append(g.starts, int64(len(g.ends)))
	}
	if g.features.Binary() {
		g.features = e.live.features.subset(nodes)
	}
	return &g
}

// Apply makes an edge or a feature present or absent, as the flip's kind says. Several targets may
// ask for the same flip, so only the first to name an edge or feature must change the graph. Its
// errors match [spec.ErrInvalid], and leave the graph as it was.
func (e *Editor) Apply(f spec.Flip) error {
	at, err := e.locate(f)
	if err != nil {
		return err
	}
	_, present := slices.BinarySearch(e.row(at), at.other)
	_, named := e.named[at]
	switch {
	case present != f.Kind.Adds():
		e.toggle(at)
		e.named[at] = struct{}{}
	case !named && present:
		return misfit(f, "the graph has that already")
	case !named:
		return misfit(f, "the graph does not have that")
	}
	return nil
}

// ErrOtherGraph ends the message of an error about results that do not fit a graph.
var ErrOtherGraph = spec.Invalidf("these results belong to another graph, or to other options")

func misfit(f spec.Flip, format string, args ...any) error {
	return spec.Invalidf("%.200s: %w; %w", f, spec.Invalidf(format, args...), ErrOtherGraph)
}

func (e *Editor) locate(f spec.Flip) (entry, error) {
	node, found := e.live.Find(f.Node)
	if !found {
		return entry{}, misfit(f, "the graph has no node %.100q", f.Node)
	}
	if !f.Kind.OfEdge() {
		return e.locateFeature(f, node)
	}
	switch other, found := e.live.Find(f.Other); {
	case !found:
		return entry{}, misfit(f, "the graph has no node %.100q", f.Other)
	case other == node:
		return entry{}, spec.Invalidf("%.200s: an edge needs two different nodes", f)
	default:
		return entry{node: min(node, other), other: max(node, other)}, nil
	}
}

func (e *Editor) locateFeature(f spec.Flip, node int32) (entry, error) {
	switch features := &e.live.features; {
	case f.Feature == nil:
		return entry{}, spec.Invalidf("%.200s: the flip names no feature", f)
	case *f.Feature < 0 || *f.Feature >= features.Columns:
		return entry{}, misfit(f, "the graph has %d features", features.Columns)
	case !features.Binary():
		return entry{}, spec.Invalidf("%.200s: feature flips need features that are 0 or 1, and the graph has other values; give --binarize", f)
	}
	if name := e.live.FeatureName(*f.Feature); name != "" && f.FeatureName != "" && name != f.FeatureName {
		return entry{}, misfit(f, "that feature is %.100q in the graph, not %.100q", name, f.FeatureName)
	}
	return entry{node: node, other: int32(*f.Feature), feature: true}, nil
}

func (e *Editor) row(at entry) []int32 {
	if at.feature {
		own, _ := e.live.features.Row(at.node)
		return own
	}
	return e.live.Neighbors(at.node)
}

func (e *Editor) toggle(at entry) {
	g := &e.live
	if at.feature {
		g.features.edited.toggle(at.node, e.row(at), at.other)
		return
	}
	g.edgesGained += g.edited.toggle(at.node, g.Neighbors(at.node), at.other)
	g.edited.toggle(at.other, g.Neighbors(at.other), at.node)
}

// toggle adds x to v's row or removes it, and returns the change in the row's length.
func (rows editedRows) toggle(v int32, row []int32, x int32) int {
	if rows[v] == nil {
		rows[v] = append(make([]int32, 0, len(row)+1), row...)
	}
	rows[v] = toggle(rows[v], x)
	return len(rows[v]) - len(row)
}
