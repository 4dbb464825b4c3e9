package spec_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// checkJSON checks that value is written as want, and read back from it.
func checkJSON[T any](t *testing.T, value T, want string) {
	t.Helper()
	if got, err := json.Marshal(value); err != nil || string(got) != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
	var back T
	if err := json.Unmarshal([]byte(want), &back); err != nil || !reflect.DeepEqual(back, value) {
		t.Errorf("read back %+v, %v; want %+v", back, err, value)
	}
}

func TestResultJSON(t *testing.T) {
	checkJSON(t, spec.Result{
		Target: "2502", Label: "2", Degree: 4, Attackers: []string{"2502"}, MarginBefore: 6.47, MarginAfter: 3.26,
		Status: spec.Survived, Stop: spec.StopBudget,
		Flips: []spec.Flip{
			{Kind: spec.AddEdge, Node: "2502", Other: "1520", Margin: 4.66},
			{Kind: spec.RemoveFeature, Node: "2502", Feature: new(35), Margin: 3.26},
		},
	}, `{"target":"2502","label":"2","degree":4,"attackers":["2502"],"margin_before":6.47,"margin_after":3.26,`+
		`"status":"survived","flips_to_break":null,"stop":"budget",`+
		`"flips":[{"kind":"add_edge","node":"2502","other":"1520","margin":4.66},`+
		`{"kind":"remove_feature","node":"2502","feature":35,"margin":3.26}]}`)
}

func TestFeatureZeroIsWritten(t *testing.T) {
	checkJSON(t, spec.Flip{Kind: spec.AddFeature, Node: "a", Feature: new(0)}, `{"kind":"add_feature","node":"a","feature":0,"margin":0}`)
}

func TestGraphInfoJSON(t *testing.T) {
	checkJSON(t, spec.GraphInfo{Nodes: 2708, Edges: 5278, Features: 1433, Classes: 7}, `{"nodes":2708,"edges":5278,"features":1433,"classes":7}`)
}

func TestWeak(t *testing.T) {
	for accuracy, want := range map[spec.Accuracy]bool{
		{}:                                       false,
		{Nodes: 9, Correct: 0.54, Majority: 0.5}: true,
		{Nodes: 9, Correct: 0.56, Majority: 0.5}: false,
	} {
		if accuracy.Weak() != want {
			t.Errorf("%+v: Weak() = %v", accuracy, !want)
		}
	}
}

func ExampleFlip_String() {
	fmt.Println(spec.Flip{Kind: spec.RemoveEdge, Node: "ada", Other: "bo"})
	fmt.Println(spec.Flip{Kind: spec.AddFeature, Node: "ada", Feature: new(35)})
	// Output:
	// remove_edge ada bo
	// add_feature ada 35
}
