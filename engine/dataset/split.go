package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/graph"
)

// splitKeys names the list of each role's nodes, in an archive and in a split file.
var splitKeys = [...]string{graph.Train: "idx_train", graph.Validation: "idx_val", graph.Test: "idx_test"}

var roles = [...]graph.Role{graph.Train, graph.Validation, graph.Test}

// assign gives a role to the node at a position, unless it has one.
func assign(split graph.Split, position float64, role graph.Role) error {
	if position != math.Trunc(position) || position < 0 || position >= float64(len(split)) {
		return fmt.Errorf("%.15g is not a position among %d nodes, counted from 0", position, len(split))
	}
	node := int(position)
	if split[node] != graph.Unused {
		return fmt.Errorf("position %d is listed twice, the first time in %s", node, splitKeys[split[node]])
	}
	split[node] = role
	return nil
}

func assignsAny(split graph.Split) bool { return slices.Max(split) != graph.Unused }

// readSplit returns the split in an archive, or nil. Each role has a list of rows or a mask.
func readSplit(z *archive, nodes int) (graph.Split, error) {
	split := make(graph.Split, nodes)
	for _, role := range roles {
		if !z.has(splitKeys[role]) {
			continue
		}
		if err := z.read(splitKeys[role], func(a *array) error { return readRole(split, a, role) }); err != nil {
			return nil, err
		}
	}
	if !assignsAny(split) {
		return nil, nil
	}
	return split, nil
}

func readRole(split graph.Split, a *array, role graph.Role) error {
	if err := a.checkVector(); err != nil {
		return err
	}
	mask := a.dtype.isBool()
	if mask && a.len != len(split) {
		return fmt.Errorf("the mask has %d elements, but the graph has %d nodes", a.len, len(split))
	}
	return a.scan(func(at int, chunk []float64) error {
		for i, position := range chunk {
			if mask {
				if position == 0 {
					continue
				}
				position = float64(at + i)
			}
			if err := assign(split, position, role); err != nil {
				return err
			}
		}
		return nil
	})
}

func withSplitFile(g *graph.Graph, opts Options, _ *Report) (*graph.Graph, error) {
	return readFile(opts.SplitFile, func(in *input) (*graph.Graph, error) {
		data, err := io.ReadAll(in.text())
		if err != nil {
			return nil, err
		}
		split, err := decodeSplit(data, g.Nodes())
		if err != nil {
			return nil, err
		}
		if err := checkSplitIsForWhole(g, split); err != nil {
			return nil, err
		}
		return g.WithSplit(split)
	})
}

// decodeSplit reads DeepRobust's JSON.
func decodeSplit(data []byte, nodes int) (graph.Split, error) {
	const layout = "a split is a JSON object with the lists idx_train, idx_val and idx_test"
	var lists map[string]json.RawMessage
	if err := json.Unmarshal(data, &lists); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("byte %d: %w; %s", syntax.Offset, err, layout)
		}
		return nil, errors.New(layout)
	}
	split := make(graph.Split, nodes)
	for _, role := range roles {
		key := splitKeys[role]
		if lists[key] == nil {
			return nil, fmt.Errorf("no key %s: %s", key, layout)
		}
		var positions []*float64 // a null would pass for 0 in a list of plain numbers
		if err := json.Unmarshal(lists[key], &positions); err != nil || slices.Contains(positions, nil) {
			return nil, fmt.Errorf("%s: not a list of numbers", key)
		}
		for _, position := range positions {
			if err := assign(split, *position, role); err != nil {
				return nil, fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	if !assignsAny(split) {
		return nil, errors.New("the split lists no node")
	}
	return split, nil
}

// checkSplitIsForWhole catches a split that counts positions in g's largest component. Those are
// all in range for g too, so it would give the roles to other nodes without a sign.
func checkSplitIsForWhole(g *graph.Graph, split graph.Split) error {
	listed, last, labelledPastLast := 0, int32(0), false
	for v := range int32(len(split)) {
		if split[v] != graph.Unused {
			listed, last, labelledPastLast = listed+1, v, false
		} else if g.Label(v) != graph.NoLabel {
			labelledPastLast = true
		}
	}
	// Published splits leave out a node or two.
	fills := func(nodes int) bool { return int(last) < nodes && listed >= nodes-nodes/100 }
	if !labelledPastLast || !fills(int(last)+1) {
		return nil
	}
	component := g.LargestComponent()
	if !fills(component.Nodes()) || component.ID(last) == g.ID(last) {
		return nil
	}
	return fmt.Errorf("its %d positions end at %d, so the split is for the largest component (%d nodes), not the whole graph (%d); add --largest-component",
		listed, last, component.Nodes(), g.Nodes())
}
