package graph

import (
	"cmp"
	"slices"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// texts is a list of strings laid end to end, so that it can be mapped from a file.
type texts struct {
	starts []int64
	bytes  []byte
}

func packTexts(list []string) texts {
	t := texts{starts: make([]int64, 1, len(list)+1)}
	for _, s := range list {
		t.bytes = append(t.bytes, s...)
		t.starts = append(t.starts, int64(len(t.bytes)))
	}
	return t
}

func (t texts) len() int { return max(len(t.starts)-1, 0) }

// at returns a copy, which may outlive a mapping.
func (t texts) at(i int32) string { return string(t.bytes[t.starts[i]:t.starts[i+1]]) }

// peek is at without the copy, for comparisons.
func (t texts) peek(i int32) string {
	b := t.bytes[t.starts[i]:t.starts[i+1]]
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// ids names the nodes. When it is empty, a node's id is its index.
type ids struct {
	texts
	sorted []int32 // the nodes, ordered by compareIDs
}

// compareIDs puts shorter ids first, so that ascending numbers are sorted already.
func compareIDs(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

func newIDs(list []string) ids {
	if len(list) == 0 {
		return ids{}
	}
	n := ids{texts: packTexts(list), sorted: make([]int32, len(list))}
	for v := range n.sorted {
		n.sorted[v] = int32(v)
	}
	slices.SortFunc(n.sorted, func(u, v int32) int { return compareIDs(list[u], list[v]) })
	return n
}

func (n ids) check(nodes int) error {
	if len(n.starts)+len(n.bytes)+len(n.sorted) == 0 {
		return nil
	}
	if n.len() != nodes || len(n.sorted) != nodes || !partitions(n.starts, len(n.bytes)) {
		return spec.Invalidf("%d ids for %d nodes", n.len(), nodes)
	}
	for i, v := range n.sorted {
		if v < 0 || int(v) >= nodes {
			return spec.Invalidf("the index of ids names node %d of %d", v, nodes)
		}
		if err := checkName("node id", n.peek(v)); err != nil {
			return err
		}
		if i > 0 && compareIDs(n.peek(n.sorted[i-1]), n.peek(v)) >= 0 {
			return spec.Invalidf("node id %q is listed twice", n.peek(v))
		}
	}
	return nil
}

func checkName(what, name string) error {
	if name == "" || len(name) > spec.MaxIDBytes || !utf8.ValidString(name) {
		return spec.Invalidf("%s %.40q is not UTF-8 text of 1 to %d bytes", what, name, spec.MaxIDBytes)
	}
	return nil
}

// ID returns what the user's file calls v.
func (g *Graph) ID(v int32) string {
	if g.ids.len() == 0 {
		return strconv.Itoa(int(v))
	}
	return g.ids.at(v)
}

// Lookup returns the node with the given id. Ids are text: "007" is not "7".
func (g *Graph) Lookup(id string) (v int32, found bool) {
	if g.ids.len() == 0 {
		row, err := strconv.Atoi(id)
		return int32(row), err == nil && row >= 0 && row < g.Nodes() && strconv.Itoa(row) == id
	}
	i, found := slices.BinarySearchFunc(g.ids.sorted, id, func(v int32, id string) int {
		return compareIDs(g.ids.peek(v), id)
	})
	if !found {
		return 0, false
	}
	return g.ids.sorted[i], true
}
