package spec

// A Result is the attack on one target. It starts from the clean graph or, with [Spec.Cumulative],
// from the graph that the earlier targets left; Label and Degree are always the clean graph's.
type Result struct {
	Target string `json:"target"`
	// Label is the target's class or, if it has none, its clean prediction.
	Label        string   `json:"label"`
	Degree       int      `json:"degree"`
	Attackers    []string `json:"attackers"`
	MarginBefore float64  `json:"margin_before"`
	MarginAfter  float64  `json:"margin_after"`
	Status       Status   `json:"status"`
	// FlipsToBreak counts the flips up to the first that changed the prediction, or is nil if
	// none did. It is an upper bound on the fewest possible, since greedy is not minimal.
	FlipsToBreak *int   `json:"flips_to_break"`
	Stop         Stop   `json:"stop"`
	Flips        []Flip `json:"flips"`
	// Trial is set in an audit, which repeats a result for each victim and retraining.
	Trial *Trial `json:"trial,omitempty"`
}

// Accuracy says how good a model is on the clean graph.
type Accuracy struct {
	// Nodes counts the labelled test nodes. Without any, the shares are zero.
	Nodes int `json:"nodes"`
	// Correct is the share of them that the model gets right.
	Correct float64 `json:"correct"`
	// Majority is the share of them in their most common class.
	Majority float64 `json:"majority"`
}

// Weak reports whether the model barely beats naming the most common class. Breaking such a
// model, or failing to, says little.
func (a Accuracy) Weak() bool { return a.Nodes > 0 && weak(a.Correct, a.Majority) }

func weak(correct, majority float64) bool { return correct < majority+0.05 }

// GraphInfo counts what a graph holds. Edges are undirected.
type GraphInfo struct {
	Nodes    int `json:"nodes"`
	Edges    int `json:"edges"`
	Features int `json:"features"`
	Classes  int `json:"classes"`
}
