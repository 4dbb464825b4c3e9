// Package spec holds the words that the engine, the cluster and the SDK share.
//
// A [Spec] asks for an attack on some targets. Each target gets a [Result]: the flips that the
// greedy search chose and the margin after each. A node's margin is the logit of its class minus
// the largest other logit, so negative means misclassified. Nodes and classes always carry the
// ids and names of the user's file.
//
// The package imports only the standard library.
package spec
