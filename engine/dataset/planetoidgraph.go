package dataset

import (
	"errors"
	"fmt"
	"io"

	"github.com/graphsiege/graphsiege/engine/internal/pickle"
	"github.com/graphsiege/graphsiege/engine/spec"
)

var dictOfListsGlobals = []pickle.Global{
	{Module: "collections", Name: "defaultdict"},
	{Module: "collections", Name: "OrderedDict"},
	{Module: "__builtin__", Name: "list"},
	{Module: "builtins", Name: "list"},
}

// readGraph reads a pickled dict from each node to a list of its neighbours.
func (p *planetoidParts) readGraph(in *input) error {
	data, err := io.ReadAll(in.stream())
	if err != nil {
		return err
	}
	// An instruction takes a byte or more, so only a gzipped file can meet this limit.
	const allowance = 128 << 20 / pickle.BytesPerStep
	maxSteps := allowance + 2*int(in.raw.Size())
	value, err := pickle.Decode(data, pickle.Rules{Allowed: dictOfListsGlobals, MaxSteps: maxSteps})
	if err != nil {
		return err
	}
	dict, ok := pickle.AsDict(value)
	if !ok {
		return errors.New("the pickle is not a dict from each node to a list of its neighbours")
	}
	for i, entry := range dict.Entries {
		u, isNode := p.node(entry.Key)
		neighbors, isList := entry.Value.(*pickle.List)
		if !isNode || !isList {
			return fmt.Errorf("entry %d of the dict is not a node's number with a list", i)
		}
		if len(p.arcs)/2+len(neighbors.Items) > min(len(data), maxSteps) {
			return errors.New("the nodes share their lists, to more edges than a file of this size can list")
		}
		for _, neighbor := range neighbors.Items {
			v, isNode := p.node(neighbor)
			if !isNode {
				return fmt.Errorf("a neighbour of node %d is not a Python int from 0 to %d", u, spec.MaxNodes-1)
			}
			p.arcs = append(p.arcs, u, v)
		}
	}
	return nil
}

// node converts the number of a node, and counts it among the graph's.
func (p *planetoidParts) node(value pickle.Value) (v int32, ok bool) {
	n, ok := value.(pickle.Int)
	if !ok || n < 0 || n >= spec.MaxNodes {
		return 0, false
	}
	p.listedNodes = max(p.listedNodes, int(n)+1)
	return int32(n), true
}
