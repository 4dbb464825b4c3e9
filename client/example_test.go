package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func Example() {
	ctx := context.Background()
	c, stop := startExampleCluster() // a real program calls client.New
	defer stop()

	job, err := c.Submit(ctx, client.Spec{
		Graph:              "friends",
		Surrogate:          "hobbies",
		Targets:            client.Targets{IDs: []string{"ann", "cat"}},
		UntilMisclassified: true,
	})
	if err != nil {
		log.Panic(err)
	}
	for r, err := range job.Results(ctx) {
		if err != nil {
			log.Panic(err)
		}
		fmt.Printf("%s: %v, margin %+.2f -> %+.2f with %v\n", r.Target, r.Status, r.MarginBefore, r.MarginAfter, r.Flips)
	}
	// Output:
	// ann: broken, margin +1.72 -> -0.45 with [add_edge ann fay add_edge ann eve remove_edge ann bob]
	// cat: broken, margin +0.98 -> -0.41 with [add_edge cat fay remove_edge cat ann]
}

func ExampleClient_SubmitOnce() {
	ctx := context.Background()
	c, stop := startExampleCluster()
	defer stop()

	// Repeating a call finds the same job. Only the third call asks for something else.
	for _, flips := range []int{1, 1, 2} {
		job, err := c.SubmitOnce(ctx, "nightly", client.Spec{Graph: "friends", Budget: client.Budget{Flips: flips}})
		switch {
		case errors.Is(err, client.ErrConflict):
			fmt.Println("the key is taken")
		case err != nil:
			log.Panic(err)
		default:
			fmt.Println("job", job.ID())
		}
	}
	// Output:
	// job nightly
	// job nightly
	// the key is taken
}

func ExampleJob_ResultsFrom() {
	ctx := context.Background()
	c, stop := startExampleCluster()
	defer stop()
	job, err := c.Submit(ctx, client.Spec{Graph: "friends", Targets: client.Targets{Set: spec.All}})
	if err != nil {
		log.Panic(err)
	}

	// Another process needs only the job's id, and the number of results that it already has.
	for r, err := range c.Job(job.ID()).ResultsFrom(ctx, 4) {
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(r.Target)
	}
	// Output:
	// eve
	// fay
}

func ExampleJob_Wait() {
	ctx := context.Background()
	c, stop := startExampleCluster()
	defer stop()
	job, err := c.Submit(ctx, client.Spec{Graph: "friends", Targets: client.Targets{IDs: []string{"zoe"}}})
	if err != nil {
		log.Panic(err)
	}

	// The graph has no such node. A job that fails is an error, in the category of its cause.
	info, err := job.Wait(ctx)
	fmt.Println(info.State, errors.Is(err, client.ErrInvalid))
	// Output: failed true
}

func ExampleClient_Artifacts() {
	c, stop := startExampleCluster()
	defer stop()

	for artifact, err := range c.Artifacts(context.Background()) {
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(artifact.Kind, artifact.Names)
	}
	// Unordered output:
	// graph [friends]
	// surrogate [hobbies]
}
