package graph

// Binarized returns g with every feature that is not zero set to 1.
func (g *Graph) Binarized() *Graph {
	out := *g
	out.features = g.features.Binarized()
	return &out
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

	index := make([]int32, g.Nodes())
	names := make([]string, len(kept))
	for i, v := range kept {
		index[v], names[i] = int32(i), g.ID(v)
	}
	out := &Graph{
		adjacency: adjacency{starts: make([]int64, 1, len(kept)+1), ends: make([]int32, 0, len(g.ends))},
		ids:       newIDs(names),
		features:  g.features.subset(kept),
		labels:    pick(g.labels, kept),
		classes:   g.classes,
		split:     pick(g.split, kept),
	}
	for _, v := range kept {
		for _, w := range g.Neighbors(v) {
			out.ends = append(out.ends, index[w])
		}
		out.starts = append(out.starts, int64(len(out.ends)))
	}
	if out.features.onlyZerosAndOnes() {
		out.features = out.features.Binarized()
	}
	return out
}

// components numbers each node's connected component from 1, and returns the largest's number.
func (g *Graph) components() (component []int32, largest int32) {
	component = make([]int32, g.Nodes())
	var queue []int32
	var count int32
	largestSize := 0
	for root := range int32(g.Nodes()) {
		if component[root] != 0 {
			continue
		}
		count++
		component[root] = count
		queue = append(queue[:0], root)
		for i := 0; i < len(queue); i++ {
			for _, w := range g.Neighbors(queue[i]) {
				if component[w] == 0 {
					component[w] = count
					queue = append(queue, w)
				}
			}
		}
		if len(queue) > largestSize {
			largest, largestSize = count, len(queue)
		}
	}
	return component, largest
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
