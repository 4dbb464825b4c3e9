package worker

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/semaphore"

	"github.com/graphsiege/graphsiege/engine/generate"
	"github.com/graphsiege/graphsiege/engine/nettack"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestSequenceServesSegmentsInAnyOrder(t *testing.T) {
	const size = 10
	g := must(generate.Graph(generate.Shape{Nodes: 120, Edges: 300, Classes: 3, Features: 20, Homophily: generate.DefaultHomophily}))
	tables := must(nettack.NewTables(g, must(surrogate.Train(t.Context(), g, g.Split(0)))))
	problem := must(nettack.NewProblem(tables, spec.Spec{Cumulative: true, Perturb: spec.EdgesAndFeatures, Targets: spec.Targets{Random: 6 * size}}))
	targets, w := must(problem.Targets()), &Worker{slots: semaphore.NewWeighted(1)}

	stored := map[int]*pb.Segment{}
	search := func(q *sequence, first, count int) (results [][]byte, fetched []int) {
		err := q.moveTo(first, func(first int) (*pb.Segment, error) {
			fetched = append(fetched, first)
			return stored[first], nil
		})
		return must(must(q, err).attack(t.Context(), w, targets[first:][:count])).GetResults(), fetched
	}
	inOrder := &sequence{problem: problem}
	for first := 0; first < len(targets); first += size {
		results, fetched := search(inOrder, first, size)
		if stored[first] = (&pb.Segment{Results: results}); fetched != nil {
			t.Errorf("a worker that missed nothing fetched %v", fetched)
		}
	}

	q := &sequence{problem: problem}
	for _, task := range []struct {
		name         string
		first, count int
		fetched      []int
	}{
		{"new to the job", 20, size, []int{0, 10}},
		{"sent again", 20, size, nil},
		{"cut short", 30, 4, nil},
		{"behind", 50, size, []int{30, 40}},
		{"ahead, and cut short", 10, 3, []int{0}},
		{"taken up again", 10, size, nil},
	} {
		results, fetched := search(q, task.first, task.count)
		if !cmp.Equal(results, stored[task.first].GetResults()[:task.count]) || !slices.Equal(fetched, task.fetched) {
			t.Errorf("%s: the results differ, or it fetched %v and not %v", task.name, fetched, task.fetched)
		}
	}
}
