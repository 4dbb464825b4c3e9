package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets garbage grow to 24 MB, or an eighth of the live heap, between collections.
//
// Go's default, as much again as is live, suits neither end. A coordinator's heap is tiny, so it
// would collect all the time. A worker's is tables without pointers, which cost nothing to mark,
// so it would only double its memory and pay a page fault for all of that.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const headroom, leastPercent, smallestHeap = 24 << 20, 12, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(leastPercent, 100*headroom/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{}) // after the next collection
}
