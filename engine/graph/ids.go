package graph

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// ids names the nodes. When it is empty, a node's id is its index.
type ids struct {
	texts
	sorted []int32 // the nodes, ordered by CompareIDs
}

// CompareIDs puts shorter ids first, and so orders whole numbers by their value.
func CompareIDs(a, b string) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return strings.Compare(a, b)
}

// AreIndices reports whether the ids are 0, 1, 2 and so on, which a graph need not store.
func AreIndices(list []string) bool {
	var digits [20]byte
	for v, id := range list {
		if id != string(strconv.AppendInt(digits[:0], int64(v), 10)) {
			return false
		}
	}
	return true
}

func newIDs(list []string) ids {
	if AreIndices(list) {
		return ids{}
	}
	n := ids{texts: packTexts(list), sorted: make([]int32, len(list))}
	for v := range n.sorted {
		n.sorted[v] = int32(v)
	}
	slices.SortFunc(n.sorted, func(u, v int32) int { return CompareIDs(list[u], list[v]) })
	return n
}

func (n ids) check(nodes int) error {
	if len(n.starts)+len(n.bytes)+len(n.sorted) == 0 {
		return nil
	}
	if n.len() != nodes || len(n.sorted) != nodes || !n.sound() {
		return spec.Invalidf("%d ids for %d nodes", n.len(), nodes)
	}
	for i, v := range n.sorted {
		if v < 0 || int(v) >= nodes {
			return spec.Invalidf("the index of ids names node %d of %d", v, nodes)
		}
		if err := checkName("node id", n.peek(int(v))); err != nil {
			return err
		}
		if i > 0 && CompareIDs(n.peek(int(n.sorted[i-1])), n.peek(int(v))) >= 0 {
			return spec.Invalidf("node id %q is listed twice", n.peek(int(v)))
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
	if g.Numbered() {
		return strconv.Itoa(int(v))
	}
	return g.ids.at(int(v))
}

// IDs returns every id, or nil if they are the indices.
func (g *Graph) IDs() []string { return g.ids.list() }

// Numbered reports whether every node's id is its index.
func (g *Graph) Numbered() bool { return g.ids.len() == 0 }

// Lookup returns the node with the given id. Ids are text: "007" is not "7".
func (g *Graph) Lookup(id string) (v int32, found bool) {
	if g.Numbered() {
		row, err := strconv.Atoi(id)
		return int32(row), err == nil && row >= 0 && row < g.Nodes() && strconv.Itoa(row) == id
	}
	i, found := slices.BinarySearchFunc(g.ids.sorted, id, func(v int32, id string) int {
		return CompareIDs(g.ids.peek(int(v)), id)
	})
	if !found {
		return 0, false
	}
	return g.ids.sorted[i], true
}

// Find is [Graph.Lookup] for an id that a person or a program may have respelled as a float.
func (g *Graph) Find(id string) (v int32, found bool) {
	if v, found = g.Lookup(id); found {
		return v, true
	}
	return g.Lookup(Respell(id))
}

// A float needs a point or a signed exponent: 12e3 is more likely a name. So is 007.0.
var floatSpelling = regexp.MustCompile(`^[-+]?(0|[1-9]\d*)(\.\d*([eE][-+]?\d+)?|[eE][-+]\d+)$`)

// Respell returns "12" for 12.0 and 1.2e+01, which is how NumPy, R and spreadsheets save 12. It
// returns any other text as it is.
func Respell(text string) string {
	if !strings.ContainsAny(text, ".+") || !floatSpelling.MatchString(text) {
		return text
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || x != math.Trunc(x) || math.Abs(x) >= 1<<53 {
		return text
	}
	return strconv.FormatInt(int64(x), 10)
}
