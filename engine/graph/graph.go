// Package graph holds an immutable, undirected, simple graph with ids, features and labels.
//
// Inside the engine a node is its index, an int32 from 0. Its id is what the user's file calls
// it. Slices that a Graph returns share its memory, which may be a read-only mapping: callers
// never write to them. A Graph is safe for concurrent use.
package graph

import (
	"slices"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// NoLabel is the label of a node whose class is unknown.
const NoLabel = -1

// A Graph is a set of nodes with sorted adjacency lists.
type Graph struct {
	adjacency
	ids      ids
	features Features
	labels   []int32 // empty if no node has one
	classes  []string
	split    Split
}

// adjacency is a matrix of zeros and ones in compressed sparse rows.
type adjacency struct {
	starts []int64
	ends   []int32
}

// Nodes returns the number of nodes.
func (a *adjacency) Nodes() int { return len(a.starts) - 1 }

// Edges returns the number of undirected edges.
func (a *adjacency) Edges() int { return len(a.ends) / 2 }

// Neighbors returns v's neighbours in ascending order.
func (a *adjacency) Neighbors(v int32) []int32 {
	return a.ends[a.starts[v]:a.starts[v+1]:a.starts[v+1]]
}

// Degree returns the number of v's neighbours.
func (a *adjacency) Degree(v int32) int { return int(a.starts[v+1] - a.starts[v]) }

// HasEdge reports whether u and v are neighbours.
func (a *adjacency) HasEdge(u, v int32) bool {
	_, found := slices.BinarySearch(a.Neighbors(u), v)
	return found
}

// Features returns the feature matrix. Its Columns is zero if the graph has none.
func (g *Graph) Features() *Features { return &g.features }

// Classes returns the names of the classes, in the order of a model's outputs.
func (g *Graph) Classes() []string { return g.classes }

// Label returns the index of v's class, or [NoLabel].
func (g *Graph) Label(v int32) int32 {
	if len(g.labels) == 0 {
		return NoLabel
	}
	return g.labels[v]
}

// Info counts what the graph holds.
func (g *Graph) Info() spec.GraphInfo {
	return spec.GraphInfo{Nodes: g.Nodes(), Edges: g.Edges(), Features: g.features.Columns, Classes: len(g.classes)}
}
