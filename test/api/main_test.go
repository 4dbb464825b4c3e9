// Package api_test runs the manuals of the SDK and of grpcurl against real servers.
package api_test

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func checkEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func checkContains(t *testing.T, output string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
}

// decodeAll reads JSON values that follow one another.
func decodeAll[T any](t *testing.T, text string) (values []T) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		var value T
		err := decoder.Decode(&value)
		if err == io.EOF {
			return values
		}
		check(t, err)
		values = append(values, value)
	}
}

// cliResults runs a command that prints results, of which there must be count.
func cliResults(t *testing.T, user *clustertest.User, count int, args ...string) []spec.Result {
	t.Helper()
	results := decodeAll[spec.Result](t, user.Run(append(args, "--json")...))
	if len(results) != count {
		t.Fatalf("graphsiege %v printed %d results, want %d", args, len(results), count)
	}
	return results
}
