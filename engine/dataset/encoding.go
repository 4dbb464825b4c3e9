package dataset

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/table"
)

// An encoding turns the values of a column of text into features.
type encoding struct {
	width int
	names []string // of the features; nil for a list, whose elements are counted
	// entries holds, for each value, the features that are not zero. The empty cell comes first.
	entries [][]entry
}

type entry struct {
	feature int32
	value   float32 // NaN if it is missing
}

func (e *encoding) of(code int32) []entry { return e.entries[code-table.Empty] }

// maxCategories is the most values that a column may have to become features unasked.
const maxCategories = 256

// decorated matches numbers with a currency, a unit sign or separators: $1,200.50, 12% or −3.
var decorated = regexp.MustCompile(`^[^\pL\d]{0,3}\d+([.,' \x{a0}\x{202f}]\d{3})*([.,]\d+)?[^\pL\d]{0,3}$`)

// encode returns nil for a column that stays an attribute, and settles the column's use.
func (n *nodeTable) encode(i int) (*encoding, error) {
	k := n.keys[i]
	present := slices.DeleteFunc(slices.Clone(k.Values), table.IsMissing)
	most := func(is func(string) bool) bool {
		return 2*len(slices.DeleteFunc(slices.Clone(present), is)) < len(present)
	}
	switch {
	case n.uses[i] == asCategory:
		err := k.respell()
		return oneHot(k), err
	case listsFeatureIDs(k.name):
		n.uses[i] = asFeature
		return encodeIDLists(k)
	case most(isNumberList):
		n.uses[i] = asFeature
		return encodeLists(k)
	case most(table.IsNumber), most(decorated.MatchString) && !n.style.textIsAttribute:
		n.uses[i] = asFeature
		return encodeNumbers(k)
	case n.uses[i] == asFeature:
		n.uses[i] = asCategory
		return oneHot(k), nil
	case !n.style.textIsAttribute && len(present) > 0 && len(present) <= maxCategories && k.groups():
		n.uses[i] = asCategory
		return oneHot(k), k.refuseLookalikes("give --category-columns")
	default:
		n.uses[i] = asAttribute
		return nil, nil
	}
}

// groups reports whether the column parts the nodes into a few groups.
func (k *keyColumn) groups() bool {
	return k.repeats() && len(k.Values) < len(k.Codes) && slices.Min(k.Codes) != slices.Max(k.Codes)
}

func oneHot(k *keyColumn) *encoding {
	categories := ordered(slices.DeleteFunc(slices.Clone(k.Values), table.IsMissing))
	e := &encoding{width: len(categories), entries: make([][]entry, 1+len(k.Values))}
	feature := make(map[string]int32, len(categories))
	for i, category := range categories {
		e.names, feature[category] = append(e.names, k.name+"="+category), int32(i)
	}
	for code, value := range k.Values {
		if !table.IsMissing(value) {
			e.entries[1+code] = []entry{{feature[value], 1}}
		}
	}
	return e
}

// encodeEach fills an encoding by parsing each value, which gives its entries or what is wrong.
func encodeEach(k *keyColumn, parse func(value string) ([]entry, error)) (*encoding, error) {
	e := &encoding{entries: make([][]entry, 1+len(k.Values))}
	faults := make([]error, len(e.entries))
	for i, value := range append([]string{""}, k.Values...) {
		e.entries[i], faults[i] = parse(value)
	}
	for row, code := range k.Codes {
		if fault := faults[code-table.Empty]; fault != nil {
			return nil, k.errorAt(row, "column %.40q has %w; %s", k.name, fault, notNumbersFix)
		}
	}
	return e, nil
}

func parseEntries(cells []string) (entries []entry, err error) {
	for i, cell := range cells {
		x, ok := table.ParseNumber(cell)
		switch {
		case table.IsMissing(cell):
			x = math.NaN()
		case !ok || math.Abs(x) > math.MaxFloat32 || strings.Contains(cell, ",") && table.Grouped.MatchString(cell):
			return nil, fmt.Errorf("%.40q, which is not a plain number that fits a float32", cell)
		}
		if float32(x) != 0 {
			entries = append(entries, entry{int32(i), float32(x)})
		}
	}
	return entries, nil
}

func encodeNumbers(k *keyColumn) (*encoding, error) {
	e, err := encodeEach(k, func(value string) ([]entry, error) { return parseEntries([]string{value}) })
	if err == nil {
		e.width, e.names = 1, []string{k.name}
	}
	return e, err
}

func listItems(cell string) []string {
	return strings.FieldsFunc(cell, func(c rune) bool { return c <= ' ' || c == ',' || c == '[' || c == ']' })
}

// isNumberList wants brackets, or more commas than any one number has.
func isNumberList(cell string) bool {
	const mostInANumber = 5
	if cell[0] != '[' && strings.Count(cell, ",") <= mostInANumber {
		return false
	}
	first := listItems(cell[:min(len(cell), 64)])
	return len(first) > 0 && table.IsNumber(first[0])
}

func encodeLists(k *keyColumn) (*encoding, error) {
	first := slices.IndexFunc(k.Codes, func(code int32) bool { return code != table.Empty && isNumberList(k.Values[code]) })
	width := len(listItems(k.Text(first)))
	e, err := encodeEach(k, func(value string) ([]entry, error) {
		items := listItems(value)
		if len(items) != width {
			return nil, fmt.Errorf("a list of %d numbers, but one of %d in %s", len(items), width, k.data.Place(first))
		}
		return parseEntries(items)
	})
	if err == nil {
		e.width = width
	}
	return e, err
}

// listsFeatureIDs recognises the header of Geom-GCN's film data: feature(feature_amount:931).
func listsFeatureIDs(column string) bool { return strings.Contains(column, "(feature_amount:") }

func encodeIDLists(k *keyColumn) (*encoding, error) {
	width := 0
	e, err := encodeEach(k, func(value string) (entries []entry, err error) {
		for _, item := range listItems(value) {
			id, err := parseFeatureID(item)
			if err != nil {
				return nil, fmt.Errorf("a list in which %w", err)
			}
			entries, width = append(entries, entry{id, 1}), max(width, int(id)+1)
		}
		slices.SortFunc(entries, func(a, b entry) int { return int(a.feature - b.feature) })
		return slices.Compact(entries), nil
	})
	if err == nil {
		e.width = width
	}
	return e, err
}
