package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphsiege/graphsiege/engine/sheet"
	"github.com/graphsiege/graphsiege/engine/table"
)

// none, for the id or the label column, says that there is no such column.
const none = "none"

// These mark a column of a node table as one kind, whatever it is called and holds.
const (
	attributePrefix = "attribute:"
	featurePrefix   = "feature:"
)

// A use is what becomes of a column of a node table.
type use uint8

const (
	undecided use = iota // a feature or an attribute, as its content suggests
	asFeature
	asCategory
	asAttribute
	asID
	asLabel
	asLabelIfFit
	asClassIndex
	asSplit
	dropped
)

// A tableStyle is what the format around a node table says about it.
type tableStyle struct {
	labelNames        vocabulary // beyond the usual ones
	attributes        vocabulary // names of columns that are no features
	textIsAttribute   bool       // and never a category
	featuresElsewhere bool
	quiet             bool                 // the uses of the columns go without saying
	nodes             int                  // that the edges name
	isNode            func(id string) bool // whether an edge names it
}

// A columnPlan is the use of each column, as far as the options, the names and a sample decide it.
type columnPlan struct {
	*table.Table
	uses []use
	// chosen says that the user has given the column its use.
	chosen []bool
}

func planColumns(t *table.Table, want NodeColumns, style tableStyle) (*columnPlan, error) {
	p := &columnPlan{Table: t, uses: make([]use, len(t.Columns)), chosen: make([]bool, len(t.Columns))}
	p.readPrefixes()
	if err := p.choose(want); err != nil {
		return nil, err
	}
	if want.ID == "" {
		id, err := p.guessID(style)
		if err != nil {
			return nil, err
		}
		p.claim(asID, id...)
	}
	p.claim(asAttribute, style.attributes.in(t)...)
	p.claimByName(want.Label == "", style)
	if len(want.Features) > 0 || style.featuresElsewhere {
		for i := range p.uses {
			p.claim(asAttribute, i)
		}
	}
	if style.featuresElsewhere && (len(want.Features) > 0 || len(want.Categories) > 0) {
		return nil, fmt.Errorf("--feature-columns and --category-columns do not apply: the features come from another file")
	}
	return p, p.checkNames()
}

// claim gives a use to those of the columns that have none.
func (p *columnPlan) claim(u use, columns ...int) {
	for _, i := range p.free(columns) {
		p.uses[i] = u
	}
}

func (p *columnPlan) free(columns []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return p.uses[i] != undecided })
}

func (p *columnPlan) with(u use) (columns []int) {
	for i := range p.uses {
		if p.uses[i] == u {
			columns = append(columns, i)
		}
	}
	return columns
}

func (p *columnPlan) readPrefixes() {
	for i := range p.Columns {
		name := sheet.Unescape(p.Columns[i].Name)
		if rest, found := strings.CutPrefix(name, attributePrefix); found {
			name, p.uses[i] = rest, asAttribute
		} else if rest, found := strings.CutPrefix(name, featurePrefix); found {
			name, p.uses[i], p.chosen[i] = rest, asFeature, true
		}
		p.Columns[i].Name = name
	}
}

// choose follows the options.
func (p *columnPlan) choose(want NodeColumns) error {
	one := func(name string) []string {
		return slices.DeleteFunc([]string{name}, func(name string) bool { return name == "" || name == none })
	}
	flagOf := map[int]string{}
	for _, option := range []struct {
		flag  string
		names []string
		use   use
	}{
		{"id-column", one(want.ID), asID},
		{"label-column", one(want.Label), asLabel},
		{"feature-columns", want.Features, asFeature},
		{"category-columns", want.Categories, asCategory},
		{"attribute-columns", want.Attributes, asAttribute},
		{"drop-columns", want.Drop, dropped},
	} {
		for _, name := range option.names {
			columns, err := findColumns(p.Table, option.flag, name)
			if len(columns) > 1 && (option.use == asID || option.use == asLabel) {
				_, err = findColumn(p.Table, option.flag, name)
			}
			if err != nil {
				return err
			}
			for _, i := range columns {
				if flagOf[i] != "" && p.uses[i] != option.use && (p.uses[i] != asFeature || option.use != asCategory) {
					return fmt.Errorf("column %.40q is given to both --%s and --%s", p.Columns[i].Name, flagOf[i], option.flag)
				}
				p.uses[i], p.chosen[i], flagOf[i] = option.use, true, option.flag
			}
		}
	}
	return nil
}

// foreignKey matches names such as user_id and userID. Such numbers measure nothing.
var foreignKey = regexp.MustCompile(`(?i:(^|[ _.-])id)$|[a-z]I[dD]$`)

func (p *columnPlan) claimByName(wantLabel bool, style tableStyle) {
	for i := range p.Columns {
		if isBlank(p.Table, i) {
			p.claim(dropped, i)
		}
	}
	if !p.Named {
		// In a list of ids with one value each, or with words at the end, those are the labels.
		if last := len(p.Columns) - 1; wantLabel && (len(p.with(undecided)) == 1 && len(p.with(asID)) == 1 || !p.Columns[last].Numeric) {
			p.claim(asLabelIfFit, last)
		}
		return
	}
	for _, i := range slices.Concat(labelNames, style.labelNames).in(p.Table) {
		if wantLabel {
			p.claim(asLabelIfFit, i)
		} else if !p.isCoordinate(i) {
			p.claim(asAttribute, i) // it may be another name for the label, or another thing to predict
		}
	}
	if wantLabel {
		p.claim(asClassIndex, classIndexNames.in(p.Table)...)
	}
	p.claim(asAttribute, classIndexNames.in(p.Table)...)
	p.claim(asSplit, slices.Concat(splitNames, slices.Concat(maskNames[:]...)).in(p.Table)...)
	for i, column := range p.Columns {
		if isIndex(p.Table, i) {
			p.claim(dropped, i)
		} else if idNames.has(column.Name) || foreignKey.MatchString(column.Name) || strings.HasSuffix(fold(column.Name), "id") && isSerial(column) {
			p.claim(asAttribute, i)
		}
	}
}

// isCoordinate reports whether a column is a y beside an x.
func (p *columnPlan) isCoordinate(i int) bool {
	return fold(p.Columns[i].Name) == "y" && len(words("x").in(p.Table)) > 0
}

// isPlainName reports whether a column of that name is read as any other.
func isPlainName(name string) bool {
	special := slices.Concat(idNames, labelNames, classIndexNames, splitNames, words("index level0"), slices.Concat(maskNames[:]...))
	return !special.has(name) && name != "X" && name != "X.1" && !strings.HasSuffix(fold(name), "id") && !unnamed.MatchString(name) && !strings.Contains(name, ":") && !table.IsNumber(name)
}

// checkNames refuses two columns of one name and use, as from a join gone wrong.
func (p *columnPlan) checkNames() error {
	type key struct {
		name string
		use  use
	}
	first := map[key]int{}
	for i, column := range p.Columns {
		k := key{column.Name, p.uses[i]}
		if j, seen := first[k]; seen && k.use != dropped && k.use != asFeature {
			return fmt.Errorf("columns %d and %d are both called %.40q; rename one, or drop it by its position", j+1, i+1, column.Name)
		}
		first[k] = i
	}
	return nil
}

// readsNumbers reports whether a column can be read without its text.
func (p *columnPlan) readsNumbers(i int) bool {
	return p.Columns[i].Numeric && (p.uses[i] == undecided || p.uses[i] == asFeature) && !listsFeatureIDs(p.Columns[i].Name)
}
