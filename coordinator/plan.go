package coordinator

import (
	"github.com/graphsiege/graphsiege/coordinator/internal/pool"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// A workload is what a plan is made from.
type workload struct {
	spec    spec.Spec
	targets int
	effort  int // in steps of Nettack's search, for one attacker each
}

// plan shards the candidates when a step is costly, or when there are too few targets to keep the
// workers busy. Otherwise a round trip for each flip would cost more than the flip.
func (w workload) plan(workers, runningJobs int) spec.Plan {
	const fewTargets, fewFlips = 64, 2000
	const trifle = 16 // flips that one worker makes before a second has fetched the spec
	flips := w.effort / w.spec.MostAttackers()
	switch {
	case w.spec.Plan != spec.AutoPlan:
		return w.spec.Plan
	case !w.spec.CanShardCandidates():
		return spec.ShardTargets
	case w.spec.Exhaustive, workers > 1 && runningJobs == 1 && w.targets <= fewTargets && flips > trifle && flips <= fewFlips:
		return spec.ShardCandidates
	default:
		return spec.ShardTargets
	}
}

// segmentSize is the number of targets that are searched, stored and lost together.
func (w workload) segmentSize(plan spec.Plan, slots int) int {
	const (
		// A segment of so many searches takes 50 to 200 milliseconds: long beside the cost of storing
		// it, and short enough that little is lost with a worker. Only long jobs get long segments.
		fewestSearches, mostSearches, longJobSegmentsPerSlot = 4096, 16384, 32
		// Targets in a round share its round trips, and its shard of the tables while that is cached.
		targetsPerRound = 32
		// Each slot gets a few segments, so that a slow one does not leave the others idle.
		segmentsPerSlot = 4
		// A cumulative search costs so many ordinary ones, on a graph large enough for it to matter.
		cumulativeCost = 8
	)
	searches := max(w.effort, w.targets)
	slots = max(slots, 1)
	size := min(max(searches/(longJobSegmentsPerSlot*slots), fewestSearches), mostSearches) * w.targets / searches
	switch {
	case w.spec.Cumulative:
		size /= cumulativeCost
	case plan == spec.ShardCandidates:
		size = min(size, targetsPerRound)
	default:
		size = min(size, w.targets/(segmentsPerSlot*slots))
	}
	return max(size, 1)
}

// shardCount cuts the candidates into a shard for each slot. Exhaustive shards take long, so there
// are more of them, for workers that finish early to take up.
func shardCount(s spec.Spec, slots int) int {
	if s.Exhaustive {
		slots *= pool.Depth
	}
	return max(slots, 1)
}
