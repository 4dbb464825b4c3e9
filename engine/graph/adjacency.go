package graph

import "slices"

// adjacency is a matrix of zeros and ones in compressed sparse rows.
type adjacency struct {
	starts []int64
	ends   []int32

	// Only an Editor sets these.
	edited      editedRows
	edgesGained int
}

// Nodes returns the number of nodes.
func (a *adjacency) Nodes() int { return len(a.starts) - 1 }

// EveryNode returns a new list of all the nodes, in ascending order.
func (a *adjacency) EveryNode() []int32 {
	nodes := make([]int32, a.Nodes())
	for v := range nodes {
		nodes[v] = int32(v)
	}
	return nodes
}

// Edges returns the number of undirected edges.
func (a *adjacency) Edges() int { return len(a.ends)/2 + a.edgesGained }

// Neighbors returns v's neighbours in ascending order.
func (a *adjacency) Neighbors(v int32) []int32 {
	if a.edited != nil && a.edited[v] != nil {
		return a.edited[v]
	}
	return a.ends[a.starts[v]:a.starts[v+1]:a.starts[v+1]]
}

// Degree returns the number of v's neighbours.
func (a *adjacency) Degree(v int32) int {
	if a.edited != nil && a.edited[v] != nil {
		return len(a.edited[v])
	}
	return int(a.starts[v+1] - a.starts[v])
}

// HasEdge reports whether u and v are neighbours.
func (a *adjacency) HasEdge(u, v int32) bool {
	_, found := slices.BinarySearch(a.Neighbors(u), v)
	return found
}
