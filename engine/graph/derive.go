package graph

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// Binarized returns g with every feature that is not zero set to 1.
func (g *Graph) Binarized() *Graph {
	out := *g
	out.features = g.features.Binarized()
	return &out
}

// WithEdges returns g's nodes with other edges, which it cleans as [Build] does.
func (g *Graph) WithEdges(arcs []int32) (*Graph, Cleaning, error) {
	bare, cleaned, err := Build(Parts{Nodes: g.Nodes(), Arcs: arcs})
	if err != nil {
		return nil, cleaned, err
	}
	out := *g
	out.adjacency = bare.adjacency
	return &out, cleaned, nil
}

// WithClasses returns g with its classes in the given order, which may add classes that no node
// has. Its errors match [spec.ErrInvalid].
func (g *Graph) WithClasses(order []string) (*Graph, error) {
	moved := make([]int32, len(g.classes))
	for c, name := range g.classes {
		moved[c] = int32(slices.Index(order, name))
	}
	out := *g
	out.classes, out.labels = order, slices.Clone(g.labels)
	for v, label := range g.labels {
		if label == NoLabel {
			continue
		}
		if out.labels[v] = moved[label]; moved[label] < 0 {
			return nil, spec.Invalidf("node %.40q has class %.40q, which the order leaves out", g.ID(int32(v)), g.classes[label])
		}
	}
	return &out, out.checkLabels()
}

// LargestComponent returns the largest connected part of g; of equals, the one with the lowest
// node. Nodes keep their ids and order, and the classes stay as they are, so that weights made
// for g still fit.
func (g *Graph) LargestComponent() *Graph {
	component, largest := g.components()
	var kept []int32
	for v, c := range component {
		if c == largest {
			kept = append(kept, int32(v))
		}
	}
	if len(kept) == g.Nodes() {
		return g
	}
	return g.Subgraph(kept)
}

// Subgraph returns the kept nodes, which must ascend, with the edges among them. Node kept[i]
// becomes node i, and keeps its id.
func (g *Graph) Subgraph(kept []int32) *Graph {
	index := make([]int32, g.Nodes()) // from 1, and zero for the others
	arcs := 0
	keptIDs := make([]string, len(kept))
	for i, v := range kept {
		index[v], keptIDs[i] = int32(i)+1, g.ID(v)
		arcs += g.Degree(v)
	}
	out := &Graph{
		adjacency: adjacency{starts: make([]int64, 1, len(kept)+1), ends: make([]int32, 0, arcs)},
		ids:       newIDs(keptIDs),
		features:  g.features.subset(kept),
		labels:    pick(g.labels, kept),
		classes:   g.classes,
		split:     pick(g.split, kept),
		names:     g.namesOf(kept, g.Nodes()),
	}
	for _, v := range kept {
		for _, w := range g.Neighbors(v) {
			if index[w] > 0 {
				out.ends = append(out.ends, index[w]-1)
			}
		}
		out.starts = append(out.starts, int64(len(out.ends)))
	}
	if out.features.onlyZerosAndOnes() {
		out.features = out.features.Binarized()
	}
	return out
}

// components names each node's connected component after its lowest node, and returns the
// largest's name. Union-find reads the lists in order, where a search would miss the cache.
func (g *Graph) components() (component []int32, largest int32) {
	parent := make([]int32, g.Nodes())
	root := func(v int32) int32 {
		for parent[v] != v {
			parent[v] = parent[parent[v]]
			v = parent[v]
		}
		return v
	}
	for u := range int32(g.Nodes()) {
		parent[u] = u
		lowest := u
		for _, v := range g.Neighbors(u) {
			if v > u {
				break
			}
			if other := root(v); other != lowest {
				parent[max(other, lowest)] = min(other, lowest)
				lowest = min(other, lowest)
			}
		}
	}
	sizes := make([]int32, g.Nodes())
	for v := range parent {
		parent[v] = root(int32(v))
		sizes[parent[v]]++
	}
	return parent, int32(slices.Index(sizes, slices.Max(sizes)))
}

// pick returns the given entries of a column that may be absent.
func pick[S ~[]E, E comparable](column S, rows []int32) S {
	if len(column) == 0 {
		return nil
	}
	out := make(S, len(rows))
	for i, v := range rows {
		out[i] = column[v]
	}
	return out
}
