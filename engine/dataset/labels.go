package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/graphsiege/graphsiege/engine/dataset/internal/numpy"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// readLabelArray reads a .npy file of labels. If the number of nodes is not known yet, it sets it.
func (d *draft) readLabelArray(in *input, opts Options) error {
	z, err := openArchive(in)
	if err != nil {
		return err
	}
	if !z.Has("") {
		return z.Lacks("this is an archive, and labels must be one array saved by numpy.save")
	}
	return z.Read("", func(a *numpy.Array) error { return npzReader{draft: d, z: z, opts: opts}.labelNodes(a, nil) })
}

func (r npzReader) readLabels() error {
	key, found := labelKeys.array(r.z)
	if !found {
		return nil
	}
	classes, err := r.readClassNames()
	if err != nil {
		return err
	}
	return r.z.Read(key, func(a *numpy.Array) error { return r.labelNodes(a, classes) })
}

func (r npzReader) readClassNames() (names []string, err error) {
	if !r.isPlain(classNamesKey) {
		return nil, nil
	}
	err = r.z.Read(classNamesKey, func(a *numpy.Array) (err error) {
		if a.Len > spec.MaxClasses {
			return errTooManyClasses
		}
		names, err = a.Texts()
		return err
	})
	return names, err
}

// labelNodes reads a label or a one-hot row for each node. If classes are given, a number counts
// among them.
func (r npzReader) labelNodes(a *numpy.Array, classes []string) error {
	if len(a.Shape) < 1 || len(a.Shape) > 2 {
		return a.BadShape("a label or a one-hot row for each node")
	}
	rows, oneHot := a.Len, len(a.Shape) == 2 && !slices.Contains(a.Shape, 1)
	if oneHot {
		rows = a.Shape[0]
	}
	if err := r.matchRows(rows); err != nil {
		return err
	}
	if err := r.z.Reserve(rows, 4); err != nil {
		return err
	}
	codes := unlabelled(rows)
	switch {
	case oneHot:
		return r.readOneHotLabels(a, codes, classes)
	case a.IsText():
		return r.readTextLabels(a, codes)
	case len(classes) > 0:
		return r.readClassNumbers(a, codes, classes)
	default:
		return r.readNumberLabels(a, codes)
	}
}

func unlabelled(nodes int) []int32 { return slices.Repeat([]int32{graph.NoLabel}, nodes) }

func (r npzReader) readTextLabels(a *numpy.Array, codes []int32) error {
	texts, err := a.Texts()
	if err != nil {
		return err
	}
	var names coder[string]
	for v, text := range texts {
		if codes[v] = names.code(text); len(names.values) > 2*spec.MaxClasses {
			return errTooManyClasses
		}
	}
	return r.setLabels(codes, names.values, r.opts)
}

func (r npzReader) readNumberLabels(a *numpy.Array, codes []int32) error {
	var numbers coder[int64]
	err := scanLabels(a, func(v int, label int64) error {
		if codes[v] = numbers.code(label); len(numbers.values) > 2*spec.MaxClasses {
			return errTooManyClasses
		}
		return nil
	})
	if err != nil {
		return err
	}
	names := make([]string, len(numbers.values))
	for i, number := range numbers.values {
		names[i] = strconv.FormatInt(number, 10)
	}
	return r.setLabels(codes, names, r.opts)
}

func (r npzReader) readClassNumbers(a *numpy.Array, codes []int32, classes []string) error {
	r.Labels, r.Classes = codes, classes
	return scanLabels(a, func(v int, label int64) error {
		if label >= int64(len(classes)) {
			return a.BadElement(v, float64(label), fmt.Sprintf("%s names only the labels 0 to %d", classNamesKey, len(classes)-1))
		}
		codes[v] = int32(max(label, graph.NoLabel))
		return nil
	})
}

// scanLabels visits the nodes whose label is not NaN.
func scanLabels(a *numpy.Array, visit func(v int, label int64) error) error {
	return a.Scan(func(at int, chunk []float64) error {
		for i, x := range chunk {
			if math.IsNaN(x) {
				continue
			}
			if x != math.Trunc(x) || math.Abs(x) >= 1<<53 {
				return a.BadElement(at+i, x, "a label must be a whole number below 2^53")
			}
			if err := visit(at+i, int64(x)); err != nil {
				return err
			}
		}
		return nil
	})
}

// readOneHotLabels makes a class of every column, even of one that no node has.
func (r npzReader) readOneHotLabels(a *numpy.Array, codes []int32, classes []string) (err error) {
	if len(classes) > 0 && len(classes) != a.Shape[1] {
		return a.BadShape(fmt.Sprintf("a column for each of the %d %s", len(classes), classNamesKey))
	}
	if len(classes) == 0 {
		if classes, err = numberedClasses(a.Shape[1]); err != nil {
			return err
		}
	}
	r.Labels, r.Classes = codes, classes
	return scanOneHot(a, codes)
}

func numberedClasses(count int) ([]string, error) {
	if count > spec.MaxClasses {
		return nil, errTooManyClasses
	}
	classes := make([]string, count)
	for c := range classes {
		classes[c] = strconv.Itoa(c)
	}
	return classes, nil
}

// scanOneHot sets the label of each row that has a 1. They must all be NoLabel before.
func scanOneHot(a *numpy.Array, labels []int32) error {
	return a.Scan(func(at int, chunk []float64) error {
		for i, x := range chunk {
			if x == 0 {
				continue
			}
			row, class := a.Cell(at + i)
			if x != 1 || labels[row] != graph.NoLabel {
				return a.BadElement(at+i, x, "a row of one-hot labels must be zeros and at most one 1")
			}
			labels[row] = int32(class)
		}
		return nil
	})
}
