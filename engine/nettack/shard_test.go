package nettack

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func TestBlocksCoverEveryNodeOnce(t *testing.T) {
	const nodes, classes = 20_011, 100
	g := must(generate.Graph(generate.Shape{Nodes: nodes, Edges: 10, Classes: classes, Features: 1}))
	problem := must(NewProblem(must(NewTables(g, mat.NewDense(1, classes, nil))), spec.Spec{Exhaustive: true}))
	for count := 1; count <= 4; count++ {
		var next int32
		for index := range count {
			blocks := problem.Blocks(Shard{Index: index, Count: count})
			if len(blocks) < 2 {
				t.Fatalf("a shard of %d is not cut", count)
			}
			for _, block := range blocks {
				if block.of(nodes).lo != next {
					t.Fatalf("block %v starts at node %d, want %d", block, block.of(nodes).lo, next)
				}
				next = block.of(nodes).hi
			}
		}
		if next != nodes {
			t.Errorf("%d shards end at node %d of %d", count, next, nodes)
		}
	}
}
