package dataset_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/spec"
)

var idLists = map[string][]string{
	"1,2, 3,":                          {"1", "2", "3"},
	"1 2;3\t4":                         {"1", "2", "3", "4"},
	"\uFEFF# ids\r\n007\r\n\r\n8;\r\n": {"007", "8"},
	"\xff\xfe1\x00\n\x002\x00":         {"1", "2"},
	`Ada Lovelace,"Smith, J."`:         {"Ada Lovelace", "Smith, J."},
	"":                                 nil,
	"1,2\n3,4":                         nil,
	"1 2\n3 4":                         nil,
	`"1`:                               nil,
}

func TestDecodeIDs(t *testing.T) {
	for text, want := range idLists {
		got, err := dataset.DecodeIDs(strings.NewReader(text))
		if !slices.Equal(got, want) || errors.Is(err, spec.ErrInvalid) != (want == nil) {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func FuzzDecodeIDs(f *testing.F) {
	for text := range idLists {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ids, err := dataset.DecodeIDs(strings.NewReader(text))
		if (len(ids) == 0) != errors.Is(err, spec.ErrInvalid) || slices.ContainsFunc(ids, func(id string) bool { return id == "" || !utf8.ValidString(id) }) {
			t.Errorf("%q gives %q, %v", text, ids, err)
		}
	})
}
