package spec

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A Budget is the most flips that one target may receive. The zero Budget means degree+2.
type Budget struct {
	Flips int
	// PlusDegree adds the target's degree in the clean graph to Flips.
	PlusDegree bool
}

func (b Budget) orDefault() Budget {
	if b == (Budget{}) {
		return Budget{Flips: 2, PlusDegree: true}
	}
	return b
}

// For returns the budget of a target with the given degree.
func (b Budget) For(degree int) int {
	if b = b.orDefault(); b.PlusDegree {
		return b.Flips + degree
	}
	return b.Flips
}

func (b Budget) String() string {
	switch b = b.orDefault(); {
	case !b.PlusDegree:
		return strconv.Itoa(b.Flips)
	case b.Flips == 0:
		return "degree"
	default:
		return fmt.Sprintf("degree+%d", b.Flips)
	}
}

// MarshalText implements [encoding.TextMarshaler].
func (b Budget) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads "5", "degree" or "degree+2".
func (b *Budget) UnmarshalText(text []byte) error {
	number, plusDegree := strings.CutPrefix(strings.ToLower(strings.TrimSpace(string(text))), "degree")
	if plusDegree {
		number = cmp.Or(strings.Replace(strings.TrimSpace(number), "+ ", "+", 1), "+0")
	}
	flips, err := strconv.Atoi(number)
	if err != nil || plusDegree && number[0] != '+' || !plusDegree && flips < 1 {
		return Invalidf("%q is not a budget: give a number from 1, degree, or degree+N", text)
	}
	*b = Budget{Flips: flips, PlusDegree: plusDegree}
	return b.validate()
}

func (b Budget) validate() error {
	if b.Flips < 0 || b.Flips > MaxFlips {
		return Invalidf("a budget of %d flips is outside 0 to %d", b.Flips, MaxFlips)
	}
	return nil
}
