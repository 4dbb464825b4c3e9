// Package graph holds an immutable, undirected, simple graph with ids, features and labels.
//
// Inside the engine a node is its index, an int32 from 0. Its id is what the user's file calls
// it. Slices that a Graph returns share its memory, which may be a read-only mapping: callers
// never write to them. A Graph is safe for concurrent use.
package graph

import (
	"cmp"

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
	names
}

// Features returns the feature matrix. Its Columns is zero if the graph has none.
func (g *Graph) Features() *Features { return &g.features }

// Inputs returns the number of inputs of a model for the graph. Without features, each node is a
// feature of its own.
func (g *Graph) Inputs() int { return cmp.Or(g.features.Columns, g.Nodes()) }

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
