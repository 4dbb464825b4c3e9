package coordinator

import "github.com/graphsiege/graphsiege/engine/spec"

// A workload is what a plan is made from.
type workload struct {
	spec    spec.Spec
	targets int
	flips   int // the sum of the targets' budgets
}

// plan shards the candidates when a step is costly, or when there are too few targets to keep the
// workers busy. Otherwise a round trip for each flip would cost more than the flip.
func (w workload) plan(workers, runningJobs int) spec.Plan {
	const fewTargets, fewFlips = 64, 2000
	const trifle = 16 // flips that one worker makes before a second has fetched the spec
	switch {
	case w.spec.Plan != spec.AutoPlan:
		return w.spec.Plan
	case w.spec.Exhaustive, workers > 1 && runningJobs == 1 && w.targets <= fewTargets && w.flips > trifle && w.flips <= fewFlips:
		return spec.ShardCandidates
	default:
		return spec.ShardTargets
	}
}

// segmentSize is the number of targets that are searched, stored and lost together.
func (w workload) segmentSize(plan spec.Plan, slots int) int {
	const (
		// A segment of this many searches takes some tens of milliseconds: long beside the cost of
		// storing it, and short enough that little is lost with a worker.
		searchesPerSegment = 4096
		// Targets in a round share its round trips, and its shard of the tables while that is cached.
		targetsPerRound = 32
		// Each slot gets a few segments, so that a slow one does not leave the others idle.
		segmentsPerSlot = 4
	)
	searches := max(w.flips, w.targets) * max(w.spec.Influencers, len(w.spec.Attackers), 1)
	size := searchesPerSegment * w.targets / searches
	if plan == spec.ShardCandidates {
		size = min(size, targetsPerRound)
	} else {
		size = min(size, w.targets/(segmentsPerSlot*max(slots, 1)))
	}
	return max(size, 1)
}

// shardCount cuts the candidates into a shard for each slot. An exhaustive scan is bound by memory,
// so it gets shards small enough for a core's cache.
func shardCount(s spec.Spec, graph spec.GraphInfo, slots int) int {
	const scannedBytesPerClass, cacheBytes = 8, 4 << 20
	shards := max(slots, 1)
	if s.Exhaustive {
		shards *= 1 + graph.Nodes*graph.Classes*scannedBytesPerClass/(cacheBytes*shards)
	}
	return shards
}
