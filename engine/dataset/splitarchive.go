package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/graph"
)

func isRoleKey(key string) bool {
	return slices.ContainsFunc(roleKeys[:], func(k keys) bool { return slices.Contains(k, key) })
}

// readArchiveSplit returns one of the splits in an archive, or nil if it has none.
func readArchiveSplit(z *numpy.Archive, nodes, index int, report *Report) (graph.Split, error) {
	split, splits := make(graph.Split, nodes), 0
	for _, role := range roles {
		key, found := roleKeys[role].array(z)
		if !found {
			continue
		}
		err := z.Read(key, func(a *numpy.Array) error {
			array, err := openRoleArray(a, key, nodes)
			if err != nil {
				return err
			}
			if splits > 1 && array.splits > 1 && array.splits != splits {
				return fmt.Errorf("the array has %d splits, but the one before it has %d", array.splits, splits)
			}
			splits = max(splits, array.splits)
			return array.assign(split, role, index)
		})
		if err != nil {
			return nil, err
		}
	}
	if splits == 0 {
		return nil, nil
	}
	if err := checkSplitIndex(index, splits); err != nil || !assignsAny(split) {
		return nil, err
	}
	if splits > 1 {
		report.remark("Took split %d of the file's %d, counted from 0; --split-index chooses another.", index, splits)
	}
	return split, nil
}

// A roleArray gives the nodes of one role, as a mask or as positions, in one split or several.
type roleArray struct {
	*numpy.Array
	mask      bool
	splits    int
	splitRows bool // each split is a row, and not a column
}

func openRoleArray(a *numpy.Array, key string, nodes int) (roleArray, error) {
	r := roleArray{Array: a, mask: a.IsBool() || strings.Contains(key, "mask"), splits: 1}
	if len(a.Shape) < 1 || len(a.Shape) > 2 {
		return r, a.BadShape("one dimension, or two for several splits")
	}
	if r.mask && !slices.Contains(a.Shape, nodes) {
		return r, a.BadShape("an element for each of " + plural(nodes, "node"))
	}
	if len(a.Shape) == 1 || a.Len == 0 {
		return r, nil
	}
	// PyG's train_mask has a column for each split, and Yandex's train_masks a row.
	r.splitRows = a.Shape[1] > 1
	if r.mask {
		r.splitRows = a.Shape[1] == nodes && (a.Shape[0] != nodes || strings.HasSuffix(key, "masks"))
	}
	if r.splits = a.Shape[1]; r.splitRows {
		r.splits = a.Shape[0]
	}
	return r, nil
}

// assign gives the role to its nodes in one split. An array of a single split serves for all.
func (r roleArray) assign(split graph.Split, role graph.Role, index int) error {
	return r.Scan(func(at int, chunk []float64) error {
		for i, x := range chunk {
			node, which := r.Cell(at + i)
			if r.splitRows {
				node, which = which, node
			}
			if r.splits > 1 && which != index || r.mask && x == 0 {
				continue
			}
			if r.mask {
				if x != 1 {
					return r.BadElement(at+i, x, "a mask must be zeros and ones")
				}
				x = float64(node)
			}
			if err := assign(split, x, role); err != nil {
				return err
			}
		}
		return nil
	})
}
