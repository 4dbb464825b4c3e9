// Package nettack searches for the flips that change a graph neural network's prediction, by
// Nettack (Zügner, Akbarnejad and Günnemann, KDD 2018) with every greedy step exact.
//
// A flip toggles one edge or one 0/1 feature of an attacker node. [Tables] hold what is derived
// from a graph and its surrogate. A [Problem] adds a spec. A [Search] finds the best next flip in
// one [Shard] of the candidates, and [Attack] runs the greedy loop over any [Searcher]. A
// [Cumulative] is a search whose graph keeps the flips of each target for the next.
//
// The package opens no file or socket, reads no clock and leaves its inputs untouched. The same
// graph, weights and spec give the same bits however the work is divided, and on every processor:
// float32 bounds only rule candidates out, and one float64 routine ranks the rest. That routine
// wraps products in float64(), which forbids the compiler to fuse them with an addition.
//
// In the comments, u is the target, a an attacker and v the far end of an edge; d_v is v's degree
// plus one; G and P are the tables of package surrogate; and S = Σ P_w/d_w over u and its
// neighbours, so that u's logits are S/√d_u. docs/search.md derives the formulas.
package nettack
