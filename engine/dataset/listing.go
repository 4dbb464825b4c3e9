package dataset

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Listing is a graph written out node by node, with edges between ids.
type Listing struct {
	Nodes []Node
	Edges [][2]string
}

// A Node is one node of a [Listing]. Its Label is empty if its class is unknown.
type Node struct {
	ID, Label string
	Features  []float32
}

// Graph builds the listed graph. Its errors match [spec.ErrInvalid].
func (l Listing) Graph(opts Options) (*graph.Graph, Report, error) {
	p := graph.Parts{Nodes: len(l.Nodes)}
	var err error
	if p.Classes, err = l.classes(); err != nil {
		return nil, Report{}, err
	}
	index := make(map[string]int32, len(l.Nodes))
	for v, node := range l.Nodes {
		if first := l.Nodes[0]; len(node.Features) != len(first.Features) {
			return nil, Report{}, spec.Invalidf("node %.40q has %d features, but node %.40q has %d", node.ID, len(node.Features), first.ID, len(first.Features))
		}
		index[node.ID] = int32(v)
		p.IDs = append(p.IDs, node.ID)
		p.Labels = append(p.Labels, int32(slices.Index(p.Classes, node.Label))) // −1 is NoLabel
		p.Features.Columns, p.Features.Values = len(node.Features), append(p.Features.Values, node.Features...)
	}
	for i, edge := range l.Edges {
		for _, id := range edge {
			if _, listed := index[id]; !listed {
				return nil, Report{}, spec.Invalidf("edge %d names node %.40q, which is not among the nodes", i+1, id)
			}
		}
	}
	p.Arcs = func(yield func(int32, int32) bool) {
		for _, edge := range l.Edges {
			if !yield(index[edge[0]], index[edge[1]]) {
				return
			}
		}
	}
	g, cleaned, err := graph.Build(p)
	if err != nil {
		return nil, Report{}, err
	}
	cleaned.OneWayEdges = 0 // a listing names an undirected edge once
	return opts.apply(g, cleaned)
}

// classes orders the labels numerically or, if any is not a number, alphabetically.
func (l Listing) classes() ([]string, error) {
	var names []string
	for _, node := range l.Nodes {
		if node.Label != "" {
			names = append(names, node.Label)
		}
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > spec.MaxClasses {
		return nil, spec.Invalidf("%w", errTooManyClasses)
	}
	numbers := make(map[string]float64, len(names))
	for _, name := range names {
		if number, err := strconv.ParseFloat(name, 64); err == nil {
			numbers[name] = number
		}
	}
	if len(numbers) == len(names) {
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
	}
	return names, nil
}
