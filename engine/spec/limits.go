package spec

// Input past these limits is refused before any work is done.
const (
	// MaxNodes keeps a node's index within 31 bits.
	MaxNodes = 1<<31 - 2
	// MaxFeatures keeps a feature's index within 31 bits.
	MaxFeatures = 1<<31 - 2
	// MaxClasses bounds the tables of a search, which hold 24 bytes for each node and class.
	MaxClasses = 4096
	// MaxFlippableFeatures bounds the co-occurrence test's table of one bit for each pair of features.
	MaxFlippableFeatures = 1 << 17
	// MaxListedNodes bounds the ids in one list of a Spec. Target sets such as All have no limit.
	MaxListedNodes = 5_000_000
	// MaxAttackers bounds the influencers, or the named attackers, of one target.
	MaxAttackers = 10_000
	// MaxFlips bounds the number in a Budget.
	MaxFlips = 100_000
	// MaxSplits bounds the splits of an Audit.
	MaxSplits = 100
	// MaxRetrains bounds its retrainings.
	MaxRetrains = 1000
	// MaxTrials bounds the product of those with its targets, methods and victims.
	MaxTrials = 10_000_000
	// MaxIDBytes bounds a node id or a class name.
	MaxIDBytes = 4096
)
