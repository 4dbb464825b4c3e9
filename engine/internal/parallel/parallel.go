// Package parallel spreads a loop over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls body on the ranges [0, grain), [grain, 2·grain), ... that cover [0, n), and returns
// when all are done. The ranges do not depend on the number of cores, so neither does a sum
// that is kept per range.
func For(n, grain int, body func(lo, hi int)) {
	if 0 < n && n <= grain {
		body(0, n)
		return
	}
	var next atomic.Int64
	work := func() {
		for {
			lo := int(next.Add(1)-1) * grain
			if lo >= n {
				return
			}
			body(lo, min(lo+grain, n))
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), (n+grain-1)/grain) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
