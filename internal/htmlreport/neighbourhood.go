package htmlreport

import (
	"cmp"
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// The bounds of a picture: its flips, the nodes around the target, and the leaves behind each of those.
const mostFlipsDrawn, mostBranches, mostLeaves = 12, 18, 4

// A neighbourhood is a tree of nodes in two rings around a target. The inner ring has the target's
// neighbours, old and new, and the attackers. The outer has some neighbours of those.
type neighbourhood struct {
	graph  *graph.Graph
	target *place
	places []*place // the target first, and then the nodes of each flip
	byID   map[string]*place
	hidden int // neighbours of the target that found no room
}

// A place is a node of a neighbourhood.
type place struct {
	node     int32
	children []*place
	ring     int
	x, y     float64 // from -1 to 1
	touched  bool    // by a flip
}

// newNeighbourhood returns nil if an id is not in the graph.
func newNeighbourhood(g *graph.Graph, target string, flips []spec.Flip) *neighbourhood {
	n := &neighbourhood{graph: g, byID: map[string]*place{}}
	touch := func(id string, parent *place) *place {
		v, found := g.Lookup(id)
		if !found {
			return nil
		}
		if parent != nil && g.HasEdge(n.target.node, v) {
			parent = n.target
		}
		p := n.put(v, parent)
		p.touched = true
		return p
	}
	if n.target = touch(target, nil); n.target == nil {
		return nil
	}
	for _, f := range flips {
		attacker := touch(f.Node, n.target)
		if attacker == nil || f.Kind.OfEdge() && touch(f.Other, attacker) == nil {
			return nil
		}
	}
	n.grow(n.target, mostBranches)
	for _, v := range g.Neighbors(n.target.node) {
		if n.byID[g.ID(v)] == nil {
			n.hidden++
		}
	}
	for _, branch := range n.target.children {
		n.grow(branch, mostLeaves)
	}
	n.arrange()
	return n
}

// put returns v's place, which it makes behind parent if there is none yet.
func (n *neighbourhood) put(v int32, parent *place) *place {
	id := n.graph.ID(v)
	if p := n.byID[id]; p != nil {
		return p
	}
	p := &place{node: v}
	if parent != nil {
		if parent.ring == 2 {
			parent = n.target
		}
		p.ring, parent.children = parent.ring+1, append(parent.children, p)
	}
	n.byID[id], n.places = p, append(n.places, p)
	return p
}

// grow adds p's neighbours until it has enough children. The target's never go to the outer ring.
func (n *neighbourhood) grow(p *place, children int) {
	for _, v := range n.graph.Neighbors(p.node) {
		if len(p.children) >= children {
			return
		}
		if p == n.target || !n.graph.HasEdge(n.target.node, v) {
			n.put(v, p)
		}
	}
}

// arrange gives each branch a wedge that fits its leaves, with old neighbours together and by class.
func (n *neighbourhood) arrange() {
	const narrowest = 3
	stranger := func(p *place) int {
		if n.graph.HasEdge(n.target.node, p.node) {
			return 0
		}
		return 1
	}
	branches, total := n.target.children, 0
	slices.SortStableFunc(branches, func(a, b *place) int {
		return cmp.Or(cmp.Compare(stranger(a), stranger(b)), cmp.Compare(n.graph.Label(a.node), n.graph.Label(b.node)))
	})
	for _, b := range branches {
		total += max(len(b.children), narrowest) + 1
	}
	inner := 0.64
	if slices.ContainsFunc(n.places, func(p *place) bool { return p.ring == 2 && p.touched }) {
		inner = 0.46 // the flips lie between the rings, and need the room
	}
	unit, start := 2*math.Pi/float64(total), math.Pi
	for _, b := range branches {
		wedge := unit * float64(max(len(b.children), narrowest)+1)
		angle := start + wedge/2
		b.x, b.y = inner*math.Cos(angle), inner*math.Sin(angle)
		for i, leaf := range b.children {
			leaf.y, leaf.x = math.Sincos(angle + min(unit, math.Pi/9)*(float64(i)-float64(len(b.children)-1)/2))
		}
		start += wedge
	}
	n.fit()
}

// fit moves a lopsided tree to the middle, and enlarges a small one.
func (n *neighbourhood) fit() {
	var left, right, bottom, top float64
	for _, p := range n.places {
		left, right, bottom, top = min(left, p.x), max(right, p.x), min(bottom, p.y), max(top, p.y)
	}
	zoom := 2 / max(right-left, top-bottom, 1.25)
	for _, p := range n.places {
		p.x, p.y = zoom*(p.x-(left+right)/2), zoom*(p.y-(bottom+top)/2)
	}
}
