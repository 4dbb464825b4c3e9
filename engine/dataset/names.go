package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/table"
)

// A vocabulary lists, as [fold] writes them, the names that people give to one kind of column.
type vocabulary []string

func words(list string) vocabulary { return strings.Fields(list) }

var (
	sourceNames = words("source src from u head start startid sourceid srcid fromid sourcenode srcnode fromnode fromnodeid " +
		"node1 id1 nodea nodeid1 user1 protein1 txid1 citing follower")
	targetNames = words("target dst dest destination to v tail end endid targetid dstid toid targetnode dstnode tonode tonodeid " +
		"node2 id2 nodeb nodeid2 user2 protein2 txid2 cited followee")
	// These could as well be ids, and so do not make a row of words the header.
	idLikeNames = words("u v node1 node2 nodea nodeb user1 user2 protein1 protein2")
	weightNames = words("weight weights edgeweight")

	idNames         = words("id nodeid node vertexid vertex")
	labelNames      = words("label labels class classlabel nodelabel target y")
	classIndexNames = words(fold(classIndexColumn))
	splitNames      = words("split")
	maskNames       = [...]vocabulary{graph.Train: words("trainmask"), graph.Validation: words("valmask validmask"), graph.Test: words("testmask")}
)

var (
	// These match from_address and targetNode, but not topic.
	sourcePrefix = regexp.MustCompile(`^(?i:source|src|from)[_ .A-Z-]`)
	targetPrefix = regexp.MustCompile(`^(?i:target|dst|to)[_ .A-Z-]`)
	// unnamed matches what pandas and R call a column of row numbers that had no name.
	unnamed = regexp.MustCompile(`^(|Unnamed: [\d.]+|__index_level_\d+__|\.\.\.\d+)$`)
)

// isIndex reports whether a column holds the row numbers that a data frame once had.
func isIndex(t *table.Table, i int) bool {
	switch column := t.Columns[i]; {
	case !t.Named:
		return false
	case words("index level0").has(column.Name):
		return isSerial(column)
	default:
		return unnamed.MatchString(column.Name) || (column.Name == "X" || column.Name == "X.1") && countsRows(column)
	}
}

// isSerial reports whether a column begins with whole numbers that all differ.
func isSerial(column table.Column) bool {
	return len(distinct(column)) == len(column.Sample) && !slices.ContainsFunc(column.Sample, func(cell string) bool { return !isDigits(cell) })
}

func distinct(column table.Column) map[string]bool {
	cells := make(map[string]bool, len(column.Sample))
	for _, cell := range column.Sample {
		cells[cell] = true
	}
	return cells
}

// countsRows reports whether a column begins 0, 1, 2 or 1, 2, 3, for longer than a toy graph would.
func countsRows(column table.Column) bool {
	const beyondChance = 10
	for i := 1; i < len(column.Sample); i++ {
		previous, _ := table.ParseNumber(column.Sample[i-1])
		if x, _ := table.ParseNumber(column.Sample[i]); x != previous+1 {
			return false
		}
	}
	return len(column.Sample) >= beyondChance
}

// fold keeps a name's letters and digits, in lower case.
func fold(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, name)
}

func (v vocabulary) has(name string) bool { return slices.Contains(v, fold(name)) }

// in returns the columns that the vocabulary names, in its order.
func (v vocabulary) in(t *table.Table) (columns []int) {
	for i, column := range t.Columns {
		if t.Named && v.has(column.Name) {
			columns = append(columns, i)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int {
		return slices.Index(v, fold(t.Columns[a].Name)) - slices.Index(v, fold(t.Columns[b].Name))
	})
	return columns
}

// nameTest returns a test for the names in the lists.
func nameTest(lists ...[]string) func(string) bool {
	known := map[string]bool{}
	for _, name := range slices.Concat(lists...) {
		known[fold(name)] = fold(name) != ""
	}
	return func(name string) bool { return known[fold(name)] }
}

// findColumns returns the columns that a user means by a name or a position. The name of a list
// stands for all its elements.
func findColumns(t *table.Table, flag, name string) ([]int, error) {
	name = strings.TrimSpace(name)
	for _, matches := range []func(string) bool{
		func(column string) bool { return column == name },
		func(column string) bool { return strings.EqualFold(column, name) },
		func(column string) bool {
			return !table.IsNumber(name) && fold(name) != "" && fold(column) == fold(name)
		},
		func(column string) bool { return strings.HasPrefix(strings.ToLower(column), strings.ToLower(name)+"[") },
	} {
		var found []int
		for i, column := range t.Columns {
			if matches(column.Name) {
				found = append(found, i)
			}
		}
		if found != nil {
			return found, nil
		}
	}
	position, _ := strconv.Atoi(name)
	if name == "last" {
		position = len(t.Columns)
	}
	if position < 1 || position > len(t.Columns) {
		return nil, fmt.Errorf("--%s: there is no column %.40q; the columns are %s", flag, name, listColumns(t))
	}
	return []int{position - 1}, nil
}

func findColumn(t *table.Table, flag, name string) (int, error) {
	found, err := findColumns(t, flag, name)
	if err != nil {
		return 0, err
	}
	if len(found) > 1 {
		return 0, fmt.Errorf("--%s: columns %d and %d are both called %.40q; give a position", flag, found[0]+1, found[1]+1, name)
	}
	return found[0], nil
}

func listColumns(t *table.Table) string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return abridge(names)
}

// abridge quotes the first few names.
func abridge(names []string) string {
	const shown = 8
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-shown)
	}
	return strings.Join(quoted, ", ")
}

// isBlank reports whether a column has neither a name nor, at first, any cell: a spreadsheet's margin.
func isBlank(t *table.Table, i int) bool {
	column := t.Columns[i]
	return (!t.Named || column.Name == "") && len(column.Sample) > 0 && !hasCells(column)
}

func hasCells(column table.Column) bool {
	return slices.ContainsFunc(column.Sample, func(cell string) bool { return cell != "" })
}
