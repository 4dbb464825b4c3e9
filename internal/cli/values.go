package cli

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/spec"
)

// This file holds the types of flags.

// A choice is a flag with a text form of its own. Its type name shows in the help.
type choice struct {
	value interface {
		fmt.Stringer
		encoding.TextUnmarshaler
	}
	name string
}

func (c choice) String() string        { return c.value.String() }
func (c choice) Set(text string) error { return c.value.UnmarshalText([]byte(text)) }
func (c choice) Type() string          { return c.name }

// A word is a flag whose value is checked by the code that uses it.
type word[W ~string] struct {
	value *W
	name  string
}

func (w word[W]) String() string { return string(*w.value) }
func (w word[W]) Type() string   { return w.name }

func (w word[W]) Set(text string) error {
	if *w.value = W(strings.ToLower(strings.TrimSpace(text))); *w.value == "" {
		return errors.New("it is empty")
	}
	return nil
}

// choices reads several values with commas. A repeated flag adds to the list.
type choices[E any, P interface {
	*E
	encoding.TextUnmarshaler
}] struct {
	list *[]E
	name string
}

func (c choices[E, P]) String() string { return "" }
func (c choices[E, P]) Type() string   { return c.name }

func (c choices[E, P]) Set(text string) error {
	for part := range strings.SplitSeq(text, ",") {
		var value E
		if err := P(&value).UnmarshalText([]byte(part)); err != nil {
			return err
		}
		*c.list = append(*c.list, value)
	}
	return nil
}

// share is a number above 0 and up to 1, or a percentage. Zero stands for a flag that was not given.
type share struct{ x *float64 }

func (s share) String() string { return "" }
func (s share) Type() string   { return "SHARE" }

func (s share) Set(text string) (err error) {
	number, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	if *s.x, err = strconv.ParseFloat(number, 64); percent {
		*s.x /= 100
	}
	if err != nil || !(*s.x > 0 && *s.x <= 1) {
		return errors.New("give a share above 0 and up to 1, such as 0.1 or 10%")
	}
	return nil
}

// byteSize reads 512MB or 8GiB.
type byteSize struct{ bytes *int64 }

func (b byteSize) Type() string { return "SIZE" }

func (b byteSize) String() string {
	if *b.bytes == 0 {
		return ""
	}
	return humanize.Bytes(uint64(*b.bytes))
}

func (b byteSize) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes == 0 || bytes > math.MaxInt64 {
		return errors.New("give a size such as 512MB or 8GiB")
	}
	*b.bytes = int64(bytes)
	return nil
}

// positive is a count from 1. Zero stands for a flag that was not given.
type positive struct{ n *int }

func (p positive) String() string { return strconv.Itoa(*p.n) }
func (p positive) Type() string   { return "N" }

func (p positive) Set(text string) (err error) {
	if *p.n, err = strconv.Atoi(strings.TrimSpace(text)); err != nil || *p.n < 1 {
		return errors.New("give a whole number from 1")
	}
	return nil
}

// optionalNumber is nil until it is given.
type optionalNumber struct{ x **float64 }

func (o optionalNumber) String() string { return "" }
func (o optionalNumber) Type() string   { return "X" }

func (o optionalNumber) Set(text string) error {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 32)
	if err != nil || x-x != 0 {
		return errors.New("give a finite number")
	}
	*o.x = &x
	return nil
}

// idList reads ids with commas, or @file. A repeated flag adds to the list.
type idList struct{ ids *[]string }

func (l idList) String() string { return strings.Join(*l.ids, ",") }
func (l idList) Type() string   { return "IDS" }

func (l idList) Set(text string) (err error) {
	var ids []string
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		ids, err = dataset.ReadIDs(path)
	} else {
		ids, err = dataset.DecodeIDs(strings.NewReader(text))
	}
	*l.ids = append(*l.ids, ids...)
	return err
}

// targetChoice reads a set's name, random:N, or what an idList does.
type targetChoice struct {
	targets *spec.Targets
	given   bool
}

func (t *targetChoice) String() string { return t.targets.String() }
func (t *targetChoice) Type() string   { return "T" }

func (t *targetChoice) Set(text string) error {
	if t.given {
		return errors.New("give the targets once, with commas between ids")
	}
	t.given = true
	if count, isRandom := strings.CutPrefix(strings.ToLower(strings.TrimSpace(text)), "random:"); isRandom {
		return positive{&t.targets.Random}.Set(count)
	}
	if t.targets.Set.UnmarshalText([]byte(text)) == nil {
		return nil
	}
	return idList{&t.targets.IDs}.Set(text)
}

// constraint reads on, off or a threshold.
type constraint struct{ c *spec.Constraint }

func (c constraint) String() string { return "" }
func (c constraint) Type() string   { return "on|off|X" }

func (c constraint) Set(text string) (err error) {
	if c.c.Use.UnmarshalText([]byte(text)) == nil {
		return nil
	}
	c.c.Use = spec.On
	if c.c.Threshold, err = strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil || !(c.c.Threshold > 0) {
		return errors.New("give on, off, or a threshold above 0")
	}
	return nil
}
