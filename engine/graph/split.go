package graph

import (
	"math/rand/v2"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// A Role is the use that training makes of a node.
type Role uint8

// The values of Role.
const (
	Unused Role = iota
	Train
	Validation
	Test
)

// A Split gives each node its role.
type Split []Role

// Nodes returns the nodes with the given role, in ascending order.
func (s Split) Nodes(role Role) []int32 {
	var nodes []int32
	for v, r := range s {
		if r == role {
			nodes = append(nodes, int32(v))
		}
	}
	return nodes
}

func (s Split) check(nodes int) error {
	if len(s) != 0 && len(s) != nodes {
		return spec.Invalidf("the split covers %d nodes, but the graph has %d", len(s), nodes)
	}
	for v, role := range s {
		if role > Test {
			return spec.Invalidf("the split gives node %d the unknown role %d", v, role)
		}
	}
	return nil
}

// HasSplit reports whether the graph came with a split.
func (g *Graph) HasSplit() bool { return len(g.split) > 0 }

// WithSplit returns g with the given split in place of its own.
func (g *Graph) WithSplit(s Split) (*Graph, error) {
	if err := s.check(g.Nodes()); err != nil {
		return nil, err
	}
	out := *g
	out.split = s
	return &out, nil
}

// Split returns the split that the graph came with. If there is none, the seed deals each class
// into 10% training, 10% validation and 80% test nodes, with at least one training node a class.
func (g *Graph) Split(seed uint64) Split {
	if g.HasSplit() {
		return g.split
	}
	members := make([][]int32, len(g.classes))
	for v, label := range g.labels {
		if label != NoLabel {
			members[label] = append(members[label], int32(v))
		}
	}
	const splitStream = 0x73706c6974
	random := rand.New(rand.NewPCG(seed, splitStream))
	split := make(Split, g.Nodes())
	for _, class := range members {
		random.Shuffle(len(class), func(i, j int) { class[i], class[j] = class[j], class[i] })
		tenth := (len(class) + 5) / 10
		for i, v := range class {
			switch {
			case i < max(tenth, 1):
				split[v] = Train
			case i < 2*tenth:
				split[v] = Validation
			default:
				split[v] = Test
			}
		}
	}
	return split
}
