package gfattack

import (
	"crypto/sha256"
	"fmt"
	"runtime"
	"testing"
)

// A fixed digest also holds other processors, and the tag purego, to the same bits. It changes with
// the solver's arithmetic; the other tests say whether a new one is right.
func TestScoresDoNotDependOnTheMachine(t *testing.T) {
	const want = "4640b582a89210e6"
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	g := joining(t, 1500, func(u, v int32) bool { return u == v/3 || v%7 == 0 && u == v/2 })
	for _, cores := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(cores)
		scores := make([]float64, g.Nodes())
		mustNew(t, g).ScoresTo(scores, 0)
		if got := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, scores[1:]))); got != want {
			t.Errorf("on %d cores the scores have digest %s, want %s", cores, got, want)
		}
	}
}
