package cli_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

// A referenceCase holds the flips that the Nettack authors' program chose.
type referenceCase struct {
	spec.Result
	Perturb     string
	Influencers int
	Budget      int
}

func TestReferenceCases(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"cora", "citeseer"} {
		cases := decodeLines[referenceCase](t, string(read(t, sharedtest.Path(t, "reference/"+name+".flips.jsonl"))))
		if len(cases) == 0 {
			t.Fatalf("%s has no cases", name)
		}
		if testing.Short() {
			cases = cases[:4]
		}
		for i, want := range cases {
			t.Run(fmt.Sprint(name, i), func(t *testing.T) {
				t.Parallel()
				args := []string{
					sharedtest.Path(t, "data/graphs/"+name+".npz"), "--largest-component",
					"--surrogate", sharedtest.Path(t, "reference/"+name+".weights.npy"),
					"--targets", want.Target, "--perturb", want.Perturb, "--budget", strconv.Itoa(want.Budget),
				}
				if want.Influencers > 0 {
					args = append(args, "--influencers", strconv.Itoa(want.Influencers))
				}
				compareWithReference(t, attack(t, clustertest.NewUser(t), args...)[0], want.Result)
			})
		}
	}
}

func compareWithReference(t *testing.T, got, want spec.Result) {
	t.Helper()
	const tolerance = 1e-4
	if got.Label != want.Label || math.Abs(got.MarginBefore-want.MarginBefore) > tolerance || len(got.Flips) != len(want.Flips) {
		t.Fatalf("got %+v\nwant %+v", got, want)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got.Attackers)), slices.Sorted(slices.Values(want.Attackers))) {
		t.Errorf("attackers are %v, want %v", got.Attackers, want.Attackers)
	}
	for i, flip := range got.Flips {
		// Twin nodes tie, and the reference's margins have six decimals.
		tied := flip.Kind == want.Flips[i].Kind && math.Abs(flip.Margin-want.Flips[i].Margin) < 1e-6
		if math.Abs(flip.Margin-want.Flips[i].Margin) > tolerance || flip.String() != want.Flips[i].String() && !tied {
			t.Fatalf("flip %d is %v, leaving %v; want %v, leaving %v", i, flip, flip.Margin, want.Flips[i], want.Flips[i].Margin)
		}
	}
}

func TestTrainedSurrogateReachesPublishedAccuracy(t *testing.T) {
	t.Parallel()
	for name, published := range map[string]float64{"cora": 0.836, "citeseer": 0.720, "cora_ml": 0.854, "polblogs": 0.958} {
		output := clustertest.NewUser(t).Run("attack", sharedtest.Path(t, "data/graphs/"+name+".npz"), "--largest-component",
			"--split", sharedtest.Path(t, "data/splits/"+name+"_prognn_splits.json"), "--budget", "1")
		_, rest, _ := strings.Cut(output, "test accuracy ")
		var accuracy float64
		if _, err := fmt.Sscan(rest, &accuracy); err != nil || accuracy < published-0.02 {
			t.Errorf("%s: accuracy %v (%v), want %v less 0.02 at least", name, accuracy, err, published)
		}
	}
}
