package graph

import "slices"

// An Overlay is a graph with some edges and features flipped. It copies the lists of the nodes that
// flips touch and leaves the graph alone. It is not safe for concurrent use.
type Overlay struct {
	base     *Graph
	touched  Set
	lists    [][]int32 // of the touched nodes, in their order; spare ones lie beyond the length
	features map[int32][]int32
}

// NewOverlay returns an overlay of g without flips.
func NewOverlay(g *Graph) *Overlay {
	return &Overlay{base: g, touched: NewSet(g.Nodes())}
}

// Base returns the graph underneath.
func (o *Overlay) Base() *Graph { return o.base }

// Reset undoes every flip.
func (o *Overlay) Reset() {
	o.touched.Clear()
	o.lists, o.features = o.lists[:0], nil
}

// Flip adds the edge between two different nodes, or removes it if it is there.
func (o *Overlay) Flip(u, v int32) {
	o.toggle(u, v)
	o.toggle(v, u)
}

func (o *Overlay) toggle(v, neighbor int32) {
	i, found := slices.BinarySearch(o.touched.members, v)
	if !found {
		spare := slices.Grow(o.lists, 1)[:len(o.lists)+1][len(o.lists)]
		o.lists = slices.Insert(o.lists, i, append(spare[:0], o.base.Neighbors(v)...))
		o.touched.Toggle(v)
	}
	o.lists[i] = toggle(o.lists[i], neighbor)
}

// Neighbors returns v's neighbours in ascending order. The slice is valid until the next flip.
func (o *Overlay) Neighbors(v int32) []int32 {
	if !o.touched.Has(v) {
		return o.base.Neighbors(v)
	}
	i, _ := slices.BinarySearch(o.touched.members, v)
	return o.lists[i]
}

// Degree returns the number of v's neighbours.
func (o *Overlay) Degree(v int32) int { return len(o.Neighbors(v)) }

// HasEdge reports whether u and v are neighbours.
func (o *Overlay) HasEdge(u, v int32) bool {
	_, found := slices.BinarySearch(o.Neighbors(u), v)
	return found
}

// Flipped reports whether the pair differs from the graph underneath.
func (o *Overlay) Flipped(u, v int32) bool {
	return o.touched.Has(u) && o.touched.Has(v) && o.HasEdge(u, v) != o.base.HasEdge(u, v)
}

// FlipFeature gives v the feature, or takes it away. The features must be binary.
func (o *Overlay) FlipFeature(v, feature int32) {
	own, _ := o.Features(v)
	if o.features == nil {
		o.features = map[int32][]int32{}
	}
	o.features[v] = toggle(slices.Clone(own), feature)
}

// FlippedFeatures reports whether any feature of v has been flipped.
func (o *Overlay) FlippedFeatures(v int32) bool {
	if o.features == nil { // as it nearly always is; this saves a call
		return false
	}
	_, flipped := o.features[v]
	return flipped
}

// Features is [Features.Row] with the flips.
func (o *Overlay) Features(v int32) (indices []int32, values []float32) {
	if own, flipped := o.features[v]; flipped {
		return own, nil
	}
	return o.base.features.Row(v)
}
