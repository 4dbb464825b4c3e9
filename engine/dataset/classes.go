package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/table"
)

var errTooManyClasses = fmt.Errorf("there are more than %d classes, which is the limit", spec.MaxClasses)

// setLabels gives node v the label values[codes[v]], or none if that code is negative. It takes
// over codes. Classes are ordered as in opts.Classes, or else by [ordered]. A value
// that stands for no label, such as NA, is a class only if opts.Classes lists it.
func (d *draft) setLabels(codes []int32, values []string, opts Options) error {
	if len(values) > 2*spec.MaxClasses { // some may yet merge, or mean no label
		return errTooManyClasses
	}
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = graph.Respell(value)
	}
	placeholder := placeholderAmong(names)
	classes := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return (table.IsMissing(name) || name == placeholder) && !slices.Contains(opts.Classes, name)
	})
	if classes = ordered(classes); len(classes) > spec.MaxClasses {
		return errTooManyClasses
	}

	slices.SortStableFunc(classes, func(a, b string) int { return slices.Index(opts.Classes, a) - slices.Index(opts.Classes, b) })

	labelOf, count := make([]int32, len(names)), make([]int, len(names))
	for i, name := range names {
		labelOf[i] = int32(slices.Index(classes, name)) // −1 is NoLabel
	}
	for v, code := range codes {
		if codes[v] = graph.NoLabel; code >= 0 {
			codes[v] = labelOf[code]
			count[code]++
		}
	}
	for i, name := range names {
		if labelOf[i] == graph.NoLabel && name != "" && count[i] > 0 {
			d.remark("Read the label %q of %s as no label; --classes can list it as a class.", name, plural(count[i], "node"))
		}
	}
	if d.Labels, d.Classes = nil, nil; len(classes) > 0 {
		d.Labels, d.Classes = codes, classes
	}
	return nil
}

// placeholderAmong returns the one negative label, which by custom marks the nodes without any.
// Labels of ±1, and scales with several negative steps, have none.
func placeholderAmong(names []string) string {
	var negative, others []string
	for _, name := range names {
		switch n, err := strconv.Atoi(name); {
		case err == nil && n < 0:
			negative = append(negative, name)
		case !table.IsMissing(name):
			others = append(others, name)
		}
	}
	if negative = ordered(negative); len(negative) != 1 || negative[0] == "-1" && slices.Equal(ordered(others), []string{"1"}) {
		return ""
	}
	return negative[0]
}

// ordered sorts names in place, as numbers if all are, and drops repeats.
func ordered(names []string) []string {
	slices.Sort(names)
	names = slices.Compact(names)
	numbers := make(map[string]float64, len(names))
	for _, name := range names {
		number, err := strconv.ParseFloat(name, 64)
		if err != nil {
			return names
		}
		numbers[name] = number
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) })
	return names
}

// A coder numbers the distinct values of a column as it meets them.
type coder[V comparable] struct {
	values []V
	codes  map[V]int32
}

func (c *coder[V]) code(value V) int32 {
	code, known := c.codes[value]
	if !known {
		if c.codes == nil {
			c.codes = map[V]int32{}
		}
		code = int32(len(c.values))
		c.codes[value], c.values = code, append(c.values, value)
	}
	return code
}
