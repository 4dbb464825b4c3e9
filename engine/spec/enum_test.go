package spec_test

import (
	"encoding"
	"fmt"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
)

type enum interface {
	~uint8
	fmt.Stringer
	encoding.TextMarshaler
}

// checkNames checks that the values from zero have these names and no others, in both directions.
func checkNames[E enum](t *testing.T, unmarshal func(*E, []byte) error, names ...string) {
	t.Helper()
	for i, name := range names {
		if text, err := E(i).MarshalText(); err != nil || string(text) != name {
			t.Errorf("%T(%d) is written as %q, %v; want %q", E(i), i, text, err, name)
		}
		var got E
		if err := unmarshal(&got, []byte(" "+strings.ToUpper(name))); err != nil || got != E(i) {
			t.Errorf("%q is read as %v, %v", name, got, err)
		}
	}
	if past := E(len(names)); past.String() != fmt.Sprintf("unknown(%d)", len(names)) {
		t.Errorf("%T has the further value %v", past, past)
	}
	wantInvalid(t, unmarshal(new(E), []byte("other")), strings.Join(names, ", "))
}

func TestNames(t *testing.T) {
	checkNames(t, (*spec.Perturb).UnmarshalText, "edges", "features", "both")
	checkNames(t, (*spec.Direction).UnmarshalText, "any", "add", "remove")
	checkNames(t, (*spec.Switch).UnmarshalText, "auto", "on", "off")
	checkNames(t, (*spec.Plan).UnmarshalText, "auto", "candidates", "targets")
	checkNames(t, (*spec.TargetSet).UnmarshalText, "paper", "all", "test")
	checkNames(t, (*spec.Kind).UnmarshalText, "add_edge", "remove_edge", "add_feature", "remove_feature")
	checkNames(t, (*spec.Status).UnmarshalText, "survived", "broken", "blocked", "already_wrong", "undecided")
	checkNames(t, (*spec.Stop).UnmarshalText, "budget", "misclassified", "no_gain", "constrained", "no_attackers", "no_surrogate")
	checkNames(t, (*spec.Method).UnmarshalText, "nettack", "nettack-in", "rnd", "fga", "ig-fgsm", "ig-jsma", "gf-attack")
}
