// Package gfattack scores edge flips by GF-Attack (Chang et al., "A Restricted Black-box Adversarial
// Framework Towards Attacking Graph Embedding Models", AAAI 2020), which needs no labels and no model.
//
// Let Ã = A + I have the degree matrix D̃, let Ã·u = λ·D̃·u with uᵀ·D̃·u = 1, and let x hold the sum of
// each node's features, or ones if there are none. Adding (w = 1) or removing (w = −1) the edge (a, b)
// moves each eigenvalue, to first order, to
//
//	λ' = λ + w·(2·u[a]·u[b] − λ·(u[a]² + u[b]²)).
//
// The flip's score is Σ(λ' + 1)^(2K) · Σ(uᵀ·x)², with both sums over the T lowest λ'. K is 2, for a
// victim like a GCN of two layers. T is 128, or half the nodes if that is fewer.
//
// The authors decompose the whole matrix. This package departs from them by finding only the T + 16
// lowest eigenpairs, so it overlooks a flip's pulling an eigenvalue from further up into the lowest T.
//
// Where eigenvalues repeat, the scores depend on the choice of eigenvectors, as the authors' do. Here
// the same graph gives the same bits on any number of cores and any processor.
package gfattack

import (
	"context"
	"fmt"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/simd"
	"github.com/graphsiege/graphsiege/engine/internal/spectrum"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// MaxNodes is the size of the largest graph that [New] accepts. With a mean degree of 10, that
// takes most of a minute on one core, and the time grows with the edges.
const MaxNodes = 100_000

const (
	maxSummed = 128 // T
	// spares is the number of further eigenpairs, which replace those that a flip pushes out.
	spares   = 16
	maxPairs = maxSummed + spares
)

// A Scorer scores flips in one graph. It is safe for concurrent use.
type Scorer struct {
	graph    *graph.Graph
	summed   int        // T
	values   []float64  // λ, ascending
	vectors  simd.Table // u, with a row for each node
	energies []float64  // (uᵀ·x)²
}

// Check returns an error that matches [spec.ErrInvalid] if g has more than [MaxNodes] nodes.
func Check(g *graph.Graph) error {
	if g.Nodes() > MaxNodes {
		return spec.Invalidf("GF-Attack takes graphs of up to %d nodes, and this one has %d; choose another method", MaxNodes, g.Nodes())
	}
	return nil
}

// Bytes estimates the peak memory of [New], not counting the graph.
func Bytes(info spec.GraphInfo) int64 {
	return adjacencyBytes(info) + eigenproblem(info.Nodes).Bytes()
}

// New finds the eigenpairs of g, which is nearly all of the attack's work. It fails if [Check] does,
// if the context ends, or if the eigenpairs do not converge.
func New(ctx context.Context, g *graph.Graph) (*Scorer, error) {
	if err := Check(g); err != nil {
		return nil, err
	}
	matrix, problem := newAdjacency(g), eigenproblem(g.Nodes())
	problem.Operator = matrix.addProduct
	pairs, err := spectrum.Lowest(ctx, problem)
	if err != nil {
		return nil, fmt.Errorf("GF-Attack: %w", err)
	}
	matrix.generalize(pairs.Vectors)
	return &Scorer{
		graph:    g,
		summed:   summed(g.Nodes()),
		values:   pairs.Values,
		vectors:  pairs.Vectors,
		energies: energies(g, pairs.Vectors),
	}, nil
}

func summed(nodes int) int { return min(maxSummed, max(nodes/2, 1)) }

// eigenproblem returns all of the problem but its operator.
func eigenproblem(nodes int) spectrum.Problem {
	return spectrum.Problem{Size: nodes, Low: -1, High: 1, Count: summed(nodes) + spares, Tolerance: 1e-6}
}

// energies returns (uᵀ·x)² for each column u.
func energies(g *graph.Graph, vectors simd.Table) []float64 {
	sums := make([]float64, vectors.Stride)
	for v := range int32(g.Nodes()) {
		vectors.AddScaledRows(sums, []int32{v}, []float64{featureSum(g.Features(), v)})
	}
	for i, sum := range sums {
		sums[i] = sum * sum
	}
	return sums
}

func featureSum(f *graph.Features, v int32) (sum float64) {
	if f.Columns == 0 {
		return 1 // X = I
	}
	indices, values := f.Row(v)
	if f.Binary() {
		return float64(len(indices))
	}
	for _, x := range values {
		sum += float64(x)
	}
	return sum
}
