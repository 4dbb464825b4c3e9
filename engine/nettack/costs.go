package nettack

// Several structures make later steps cheaper, but cost much to build. Each is built once doing
// without it has cost as much, which is never more than twice the better choice. These rough
// nanoseconds decide only how fast the answer comes.
const (
	scoreCost  = 200  // to score a flip exactly
	boundCost  = 60   // to bound a near node
	scanCost   = 0.25 // for each node of a SIMD scan
	surveyCost = 15   // for each path of two hops

	// freeScores is what even tight bounds need, for each attacker and step.
	freeScores = 16
)

// tuning holds the constants that tests lower, to reach every path on small graphs.
type tuning struct {
	shortlistLength int     // to begin with
	scanBelow       int     // the size under which scanning a band beats walking its shortlists
	rosterFrom      int     // the number of nodes from which a roster can pay
	hubDegree       int     // beyond which a shift of a node's neighbours is bounded, not followed
	snapshotCost    float64 // for each node of a roster
	indexCost       float64 // of the bands, columns and shortlists, for each node and class
}

var tuned = tuning{shortlistLength: 64, scanBelow: 512, rosterFrom: 64, hubDegree: 48, snapshotCost: 400, indexCost: 25}
