package graph_test

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphsiege/graphsiege/engine/graph"
)

const setNodes = 130 // more than two words of bits

var setNode = rapid.Int32Range(0, setNodes-1)

func TestSetAppendKeepsOrder(t *testing.T) {
	set := graph.NewSet(setNodes) // reused, so that a stale bit would show
	rapid.Check(t, func(t *rapid.T) {
		set.Clear()
		var want []int32
		for _, v := range rapid.SliceOf(setNode).Draw(t, "nodes") {
			fresh := !slices.Contains(want, v)
			if fresh {
				want = append(want, v)
			}
			equal(t, "was new", set.Append(v), fresh)
		}
		equal(t, "members", set.Members(), want)
	})
}

func TestSetToggleAndAmong(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set, members := graph.NewSet(setNodes), map[int32]bool{}
		for _, v := range rapid.SliceOf(setNode).Draw(t, "toggled") {
			set.Toggle(v)
			if members[v] = !members[v]; !members[v] {
				delete(members, v)
			}
		}
		equal(t, "members", set.Members(), slices.Sorted(maps.Keys(members)))

		// A short list is read, and a long one searched.
		stride := rapid.Int32Range(1, 20).Draw(t, "stride")
		var list, want []int32
		for v := int32(0); v < setNodes; v += stride {
			equal(t, "Has", set.Has(v), members[v])
			if list = append(list, v); members[v] {
				want = append(want, v)
			}
		}
		equal(t, "Among", slices.Collect(set.Among(list)), want)
		for first := range set.Among(list) {
			equal(t, "first of Among", first, want[0])
			break
		}
	})
}
