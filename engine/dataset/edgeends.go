package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/graphsiege/graphsiege/engine/table"
)

// findEnds returns the two columns of an edge list that hold nodes.
func findEnds(t *table.Table, given []string) ([]int, error) {
	if len(given) > 0 {
		return givenEnds(t, given)
	}
	if source, target := namedEnd(t, sourceNames, sourcePrefix), namedEnd(t, targetNames, targetPrefix); min(source, target) >= 0 {
		return []int{source, target}, nil
	}
	var all, columns []int
	for i := range t.Columns {
		if !isBlank(t, i) {
			all = append(all, i)
		}
	}
	if columns = slices.DeleteFunc(slices.Clone(all), func(i int) bool { return isIndex(t, i) }); len(columns) < 2 {
		columns = all
	}
	switch {
	case len(columns) < 2:
		return nil, errors.New("this is in no known format: an edge list has two columns or more, and this has one")
	case looksLikeOtherTable(t, columns), len(columns) > 2 && othersCouldBeEnds(t, columns):
		return nil, fmt.Errorf("it is unclear which of the columns %s are an edge's nodes; give --edge-columns or, if this is a node table, give it with --nodes", listColumns(t))
	default:
		return columns[:2], nil
	}
}

func givenEnds(t *table.Table, given []string) ([]int, error) {
	if len(given) != 2 {
		return nil, errors.New("--edge-columns takes two columns")
	}
	source, sourceErr := findColumn(t, "edge-columns", given[0])
	target, targetErr := findColumn(t, "edge-columns", given[1])
	if err := cmp.Or(sourceErr, targetErr); err != nil || source != target {
		return []int{source, target}, err
	}
	return nil, errors.New("--edge-columns names one column twice")
}

// namedEnd returns the column with one of the names, or the only one with the prefix, or else −1.
func namedEnd(t *table.Table, names vocabulary, prefix *regexp.Regexp) int {
	if named := names.in(t); len(named) > 0 {
		return named[0]
	}
	hasPrefix := func(c table.Column) bool { return prefix.MatchString(c.Name) }
	if first := slices.IndexFunc(t.Columns, hasPrefix); first >= 0 && !slices.ContainsFunc(t.Columns[first+1:], hasPrefix) {
		return first
	}
	return -1
}

// looksLikeOtherTable recognises a node table, a matrix, and an edge list that lacks an end.
func looksLikeOtherTable(t *table.Table, columns []int) bool {
	const widestUnnamed = 4 // two nodes, a weight and a time
	if len(columns) > widestUnnamed {
		return true
	}
	first, second := t.Columns[columns[0]].Name, t.Columns[columns[1]].Name
	rowsNamedLikeColumns := columns[0] == 1 && len(t.Columns[0].Sample) == len(columns) && t.Columns[0].Sample[0] == first && !isDigits(first)
	return t.Named && (weightNames.has(second) || rowsNamedLikeColumns ||
		len(columns) > 2 && (idNames.has(first) || fold(first) == "edgeid") || idNames.has(first) && labelNames.has(second))
}

// othersCouldBeEnds reports whether the sample speaks against the first two columns: the first only
// counts the rows, or a later column has more ids in common with one of them than they have together.
func othersCouldBeEnds(t *table.Table, columns []int) bool {
	first, second := t.Columns[columns[0]], t.Columns[columns[1]]
	shared := func(a, b table.Column) (count int) {
		ofB := distinct(b)
		for cell := range distinct(a) {
			if ofB[cell] {
				count++
			}
		}
		return count
	}
	return slices.ContainsFunc(columns[2:], func(i int) bool {
		other := t.Columns[i]
		resembles := func(end table.Column) bool {
			return shared(end, other) > shared(first, second) && 4*shared(end, other) >= len(distinct(end))
		}
		if !other.Numeric {
			return resembles(first) || resembles(second)
		}
		// Weights are often small whole numbers, as ids are, so it takes more to suspect them.
		isWeight := slices.ContainsFunc(other.Sample, isFraction) || 2*len(distinct(other)) <= len(distinct(second)) || t.Named && weightNames.has(other.Name)
		const beyondChance = 10
		numbersRows := countsRows(first) || len(first.Sample) >= beyondChance && isSerial(first) && 4*shared(second, other) >= len(distinct(second))
		return !isWeight && numbersRows || first.Numeric && !second.Numeric && len(distinct(second)) == 1
	})
}
