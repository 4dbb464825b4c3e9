package client_test

import (
	"bytes"
	"context"
	"errors"
	"os"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/standalone"
)

// friends is two triangles with a bridge. Its features are hours of chess and of golf.
var friends = dataset.Listing{
	Nodes: []dataset.Node{
		{ID: "ann", Label: "chess", Features: []float32{3, 0}},
		{ID: "bob", Label: "chess", Features: []float32{2, 0}},
		{ID: "cat", Label: "chess", Features: []float32{2, 1}},
		{ID: "dan", Label: "golf", Features: []float32{1, 2}},
		{ID: "eve", Label: "golf", Features: []float32{0, 3}},
		{ID: "fay", Label: "golf", Features: []float32{0, 4}},
	},
	Edges: [][2]string{{"ann", "bob"}, {"ann", "cat"}, {"bob", "cat"}, {"cat", "dan"}, {"dan", "eve"}, {"dan", "fay"}, {"eve", "fay"}},
}

// startExampleCluster starts a cluster that holds the graph "friends" and the surrogate "hobbies".
// Given weights, unlike trained ones, yield the same margins on every machine.
func startExampleCluster() (c *client.Client, stop func()) {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "graphsiege-example-"))
	cluster := must(standalone.Start(ctx, standalone.Config{Dir: dir, Workers: 1, Log: quiet}))
	c = cluster.Client

	g, _, err := friends.Graph(dataset.Options{})
	graph := must(c.Upload(ctx, spec.GraphArtifact, must(g, err).Encode()))
	must(c.NameArtifact(ctx, graph.Digest, "friends"))
	identity := dataset.EncodeWeights(mat.NewDense(2, 2, []float64{1, 0, 0, 1}))
	surrogate := must(c.Upload(ctx, spec.SurrogateArtifact, bytes.NewReader(identity)))
	must(c.NameArtifact(ctx, surrogate.Digest, "hobbies"))

	return c, func() {
		if err := errors.Join(cluster.Close(), os.RemoveAll(dir)); err != nil {
			panic(err)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
