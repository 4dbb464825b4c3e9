package dataset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/graph"
)

var roles = [...]graph.Role{graph.Train, graph.Validation, graph.Test}

var roleNouns = [...]string{graph.Train: "training", graph.Validation: "validation", graph.Test: "testing"}

// assign gives a role to the node at a position, unless it has one.
func assign(split graph.Split, position float64, role graph.Role) error {
	if position != math.Trunc(position) || position < 0 || position >= float64(len(split)) {
		return fmt.Errorf("%.15g is not a position among %d nodes, counted from 0", position, len(split))
	}
	node := int(position)
	if split[node] != graph.Unused {
		return fmt.Errorf("position %d is listed twice, the first time for %s", node, roleNouns[split[node]])
	}
	split[node] = role
	return nil
}

func assignsAny(split graph.Split) bool { return slices.Max(split) != graph.Unused }

func checkSplitIndex(index, splits int) error {
	if index < 0 || index >= splits {
		return fmt.Errorf("--split-index is %d, but the file has %s, counted from 0", index, plural(splits, "split"))
	}
	return nil
}

func withSplitFile(g *graph.Graph, opts Options, report *Report) (*graph.Graph, error) {
	split, err := readSplitFile(opts.SplitFile, g.Nodes(), opts, report)
	if err != nil {
		return nil, err
	}
	if err := checkSplitIsForWhole(g, split); err != nil {
		return nil, inFile(opts.SplitFile, err)
	}
	return g.WithSplit(split)
}

// readSplitFile reads DeepRobust's JSON, or a .npz of masks or positions. It is an error if the
// file lacks the split that opts.SplitIndex asks for.
func readSplitFile(path string, nodes int, opts Options, report *Report) (graph.Split, error) {
	return readFile(path, func(in *input) (graph.Split, error) {
		if in.begins(numpy.ArchiveMagic) {
			z, err := openArchive(in)
			if err != nil {
				return nil, err
			}
			split, err := readArchiveSplit(z, nodes, opts.SplitIndex, report)
			if err == nil && split == nil {
				err = z.Lacks("no split: it needs nodes in train_mask, val_mask and test_mask, or in idx_train, idx_val and idx_test")
			}
			return split, err
		}
		data, err := io.ReadAll(in.text())
		if err != nil {
			return nil, err
		}
		split, err := decodeSplit(data, nodes)
		return split, cmp.Or(err, checkSplitIndex(opts.SplitIndex, 1))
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
		key := roleKeys[role][0]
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
