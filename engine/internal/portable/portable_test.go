package portable

import (
	"math"
	"testing"
)

func TestLogarithmMatchesTheStandardLibrary(t *testing.T) {
	for x := 0.5; x < 1e10; x *= 1.0007 {
		if got, want := Log(x), math.Log(x); math.Abs(got-want) > 1e-15*max(1, want) {
			t.Fatalf("Log(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestExpMatchesTheStandardLibrary(t *testing.T) {
	for x := 0.0; x > -600; x -= 0.037 {
		if got, want := Exp(x), math.Exp(x); math.Abs(got/want-1) > 1e-13 {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
		}
	}
}
