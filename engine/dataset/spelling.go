package dataset

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
	"github.com/graphsiege/graphsiege/engine/sheet"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/table"
)

// A keyColumn is a column that was read as text, or the two columns of an edge's ends.
type keyColumn struct {
	table.Keys
	name string
	data *table.Data
}

func newKeyColumn(data *table.Data, group int, name string) *keyColumn {
	k := &keyColumn{Keys: data.Keys[group], name: name, data: data}
	k.rewrite(sheet.Unescape)
	return k
}

// rewrite changes the values, at no cost for each cell unless one does change.
func (k *keyColumn) rewrite(change func(string) string) {
	if !slices.ContainsFunc(k.Values, func(value string) bool { return change(value) != value }) {
		return
	}
	names := make([]string, len(k.Values))
	parallel.For(len(names), 1<<12, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			names[i] = change(k.Values[i])
		}
	})
	k.Rename(names)
}

// errorAt returns an error for a cell, by its position in Codes.
func (k *keyColumn) errorAt(cell int, format string, args ...any) error {
	return k.data.Errorf(cell/(len(k.Codes)/k.data.Rows), format, args...)
}

// refuse returns an error for the first cell with a bad value, or nil. The format gets that value.
func (k *keyColumn) refuse(isBad func(value string) bool, format string, args ...any) error {
	if !slices.ContainsFunc(k.Values, isBad) {
		return nil
	}
	bad := make([]bool, len(k.Values))
	for code, value := range k.Values {
		bad[code] = isBad(value)
	}
	cell := slices.IndexFunc(k.Codes, func(code int32) bool { return code != table.Empty && bad[code] })
	if cell < 0 {
		return nil
	}
	return k.errorAt(cell, format, append([]any{k.Text(cell)}, args...)...)
}

func isDigits(text string) bool {
	text = strings.TrimPrefix(text, "-")
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return text != ""
}

// asWhole is [graph.Respell], also for a decimal comma.
func asWhole(text string) string {
	if whole := graph.Respell(strings.Replace(text, ",", ".", 1)); isDigits(whole) {
		return whole
	}
	return text
}

var (
	fraction    = regexp.MustCompile(`^-?\d+[.,]\d*[1-9]\d*$`)
	inThousands = regexp.MustCompile(`^[1-9]\d{0,2}([.,' \x{a0}\x{202f}]\d{3})+$`)
	// A spreadsheet shows a number of 12 digits or more like this, and saves what it shows.
	shortened = regexp.MustCompile(`^\d(?:[.,](\d{1,10}))?[eE]\+(1[1-9]|[2-9]\d)$`)
)

// These look at a byte or two first, since a regular expression is slow for a million ids.

func isFraction(text string) bool {
	return text != "" && text[0] <= '9' && !strings.ContainsAny(text, "eE") && fraction.MatchString(text)
}

func isShortened(text string) bool {
	const exponent = len("+14")
	return len(text) > exponent && text[len(text)-exponent] == '+' && text[len(text)-2] != '0' && shortened.MatchString(text)
}

// respell writes whole numbers plainly, unless the values are names such as 1.0, 1.1 and 1.2.
func (k *keyColumn) respell() error {
	plain := 0
	for _, value := range k.Values {
		if isDigits(value) {
			plain++
		}
	}
	if plain == len(k.Values) {
		return nil
	}
	if err := k.refuse(isShortened, "%s has lost digits, as a spreadsheet shortens long numbers; save the column as text"); err != nil {
		return err
	}
	if err := k.refuse(func(value string) bool { return plain > 0 && value[0] <= '9' && inThousands.MatchString(value) },
		"it is unclear whether %q is in the thousands; save whole numbers without separators"); err != nil {
		return err
	}
	if slices.ContainsFunc(k.Values, isFraction) {
		return k.refuse(func(value string) bool {
			_, twin := slices.BinarySearchFunc(k.Values, asWhole(value), graph.CompareIDs)
			return twin && asWhole(value) != value
		}, "it is unclear whether %.40q is a name or a whole number that is also written plainly, since other values have fractions")
	}
	k.rewrite(asWhole)
	return nil
}

// refuseLookalikes catches a class or category that is typed in two ways, such as Male and male.
// Single letters may well differ by their case.
func (k *keyColumn) refuseLookalikes(fix string) error {
	first := make(map[string]string, len(k.Values))
	for _, value := range k.Values {
		plain := norm.NFKC.String(strings.ToLower(strings.TrimSuffix(strings.Join(strings.Fields(value), " "), ".")))
		if other, seen := first[plain]; seen && len(plain) > 1 && !table.IsMissing(value) && !table.IsMissing(other) {
			return k.refuse(func(v string) bool { return v == value }, "%+.40q and %+.40q in column %.40q look alike; write them the same way or, if they differ, %s", other, k.name, fix)
		}
		first[plain] = value
	}
	return nil
}

// checkIDs respells the values, and makes sure that each cell has an id.
func (k *keyColumn) checkIDs() error {
	if err := k.respell(); err != nil {
		return err
	}
	if cell := slices.Index(k.Codes, table.Empty); cell >= 0 {
		return k.errorAt(cell, "the id of a node is missing")
	}
	return cmp.Or(
		k.refuse(func(id string) bool { return id[0] == '#' && table.SpreadsheetError.MatchString(id) }, "%.40q is a spreadsheet's error, not an id"),
		k.refuse(func(id string) bool { return len(id) > spec.MaxIDBytes }, "id %.40q is longer than the limit of %d bytes", spec.MaxIDBytes),
	)
}
