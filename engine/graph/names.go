package graph

import (
	"unicode/utf8"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// An Attribute is a named text for each node. No model sees it.
type Attribute struct {
	Name   string
	Values []string // empty where a node has none
}

// names holds the text that a graph carries for its user's sake.
type names struct {
	featureNames   texts
	attributeNames texts
	attributes     texts // the first attribute of every node, then the second
}

func packNames(features []string, attributes []Attribute) names {
	n := names{featureNames: packTexts(features), attributeNames: packTexts(nil), attributes: packTexts(nil)}
	for _, a := range attributes {
		n.attributeNames.add(a.Name)
		for _, value := range a.Values {
			n.attributes.add(value)
		}
	}
	return n
}

func (n *names) check(nodes, features int) error {
	for _, t := range []texts{n.featureNames, n.attributeNames, n.attributes} {
		if !t.sound() || !utf8.Valid(t.bytes) {
			return spec.Invalidf("the attributes, or the names of the features, are not UTF-8 text")
		}
	}
	if named := n.featureNames.len(); named != 0 && named != features {
		return spec.Invalidf("%d names for %d features", named, features)
	}
	if n.attributes.len() != nodes*n.attributeNames.len() {
		return spec.Invalidf("%d values for %d attributes of %d nodes", n.attributes.len(), n.attributeNames.len(), nodes)
	}
	return nil
}

func (n *names) namesOf(rows []int32, nodes int) names {
	out := *n
	out.attributes = packTexts(nil)
	for i := range n.attributeNames.len() {
		for _, v := range rows {
			out.attributes.add(n.attributes.peek(i*nodes + int(v)))
		}
	}
	return out
}

// FeatureName returns what the user's file calls a column of the features, or "".
func (g *Graph) FeatureName(column int) string {
	if g.featureNames.len() == 0 {
		return ""
	}
	return g.featureNames.at(column)
}

// AttributeNames lists the attributes, in the order that [Graph.Attribute] counts them.
func (g *Graph) AttributeNames() []string { return g.attributeNames.list() }

// Attribute returns v's value of an attribute, or "" if it has none.
func (g *Graph) Attribute(attribute int, v int32) string {
	return g.attributes.at(attribute*g.Nodes() + int(v))
}

// WithoutAttributes returns g as a model needs it. Attributes often hold people's names.
func (g *Graph) WithoutAttributes() *Graph {
	out := *g
	out.attributeNames, out.attributes = packTexts(nil), packTexts(nil)
	return &out
}
