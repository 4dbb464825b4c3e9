package spec

import (
	"fmt"
	"slices"
	"strings"
)

// names holds the text of an enumeration's values, in order.
type names[E ~uint8] []string

func (n names[E]) has(e E) bool { return int(e) < len(n) }

func (n names[E]) text(e E) string {
	if !n.has(e) {
		return fmt.Sprintf("unknown(%d)", e)
	}
	return n[e]
}

func (n names[E]) parse(dst *E, text []byte) error {
	i := slices.Index(n, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return Invalidf("%q is not one of %s", text, strings.Join(n, ", "))
	}
	*dst = E(i)
	return nil
}
