package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// maxLabel is the last whole number that a float64 tells from the next.
const maxLabel = 1<<53 - 1

// readLabels returns each node's index into classes. Both are empty if no node has a label.
func readLabels(z *archive, nodes int) (labels []int32, classes []string, err error) {
	if !z.has(labelsKey) {
		return nil, nil, nil
	}
	err = z.read(labelsKey, func(a *array) (err error) {
		switch {
		case a.len == nodes && slices.Contains(a.shape, nodes) && a.dtype.isText():
			labels, classes, err = readTextLabels(a)
		case a.len == nodes && slices.Contains(a.shape, nodes):
			labels, classes, err = readNumberLabels(a)
		case len(a.shape) == 2 && a.shape[0] == nodes && a.shape[1] > 1:
			labels, classes, err = readOneHotLabels(a)
		default:
			err = fmt.Errorf("the array has shape %.80v; it must have a label or a one-hot row for each of %d nodes", a.shape, nodes)
		}
		return err
	})
	if len(classes) == 0 {
		return nil, nil, err
	}
	return labels, classes, err
}

func readNumberLabels(a *array) ([]int32, []string, error) {
	l := newLabeller[int64](a.len)
	err := a.scan(func(at int, chunk []float64) error {
		for i, x := range chunk {
			if x != math.Trunc(x) || x > maxLabel {
				return a.badElement(at+i, x, "a label must be a whole number below 2^53")
			}
			if x >= 0 && !l.set(at+i, int64(x)) {
				return errTooManyClasses
			}
		}
		return nil
	})
	labels, classes := l.finish()
	return labels, classes, err
}

func readTextLabels(a *array) ([]int32, []string, error) {
	l := newLabeller[string](a.len)
	err := a.scanBytes(func(node int, chunk []byte) error {
		for element := range slices.Chunk(chunk, a.dtype.size) {
			name := a.dtype.decodeText(element)
			if len(name) > spec.MaxIDBytes || !utf8.ValidString(name) {
				return fmt.Errorf("element %d is %.40q; a label must be UTF-8 text of up to %d bytes", node, name, spec.MaxIDBytes)
			}
			if name != "" && !l.set(node, name) {
				return errTooManyClasses
			}
			node++
		}
		return nil
	})
	labels, classes := l.finish()
	return labels, classes, err
}

// readOneHotLabels makes a class of every column, even of one that no node has.
func readOneHotLabels(a *array) ([]int32, []string, error) {
	if a.shape[1] > spec.MaxClasses {
		return nil, nil, errTooManyClasses
	}
	classes := make([]string, a.shape[1])
	for c := range classes {
		classes[c] = strconv.Itoa(c)
	}
	labels := unlabelled(a.shape[0])
	return labels, classes, a.scan(func(at int, chunk []float64) error {
		for i, x := range chunk {
			if x == 0 {
				continue
			}
			node, class := a.cell(at + i)
			if x != 1 || labels[node] != graph.NoLabel {
				return a.badElement(at+i, x, "a row of one-hot labels must be zeros and at most one 1")
			}
			labels[node] = int32(class)
		}
		return nil
	})
}

func unlabelled(nodes int) []int32 { return slices.Repeat([]int32{graph.NoLabel}, nodes) }

// A labeller numbers the classes as it meets them, and puts them in order at the end.
type labeller[V cmp.Ordered] struct {
	labels  []int32
	numbers map[V]int32
}

func newLabeller[V cmp.Ordered](nodes int) labeller[V] {
	return labeller[V]{labels: unlabelled(nodes), numbers: make(map[V]int32)}
}

// set labels a node, and reports whether the classes are still within their limit.
func (l labeller[V]) set(node int, class V) bool {
	number, known := l.numbers[class]
	if !known {
		number = int32(len(l.numbers))
		l.numbers[class] = number
	}
	l.labels[node] = number
	return number < spec.MaxClasses
}

func (l labeller[V]) finish() (labels []int32, classes []string) {
	rank := make([]int32, len(l.numbers))
	for i, class := range slices.Sorted(maps.Keys(l.numbers)) {
		rank[l.numbers[class]] = int32(i)
		classes = append(classes, fmt.Sprint(class))
	}
	for node, number := range l.labels {
		if number != graph.NoLabel {
			l.labels[node] = rank[number]
		}
	}
	return l.labels, classes
}
