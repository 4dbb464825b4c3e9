package table_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/table"
)

// Rows of two short numbers take a path of their own, and give way to the scanner and back.
func TestPairsKeepTheirTextAndLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, line := strings.Repeat("1,2\n", 50), 50
		cells, places := slices.Repeat([]string{"1", "2"}, line), []string{}
		for range rapid.IntRange(1, 30).Draw(t, "rows") {
			cell := rapid.StringMatching(`[0-9]{1,10}|[0-9]{1,3}[:/é]`)
			u, v := cell.Draw(t, "u"), cell.Draw(t, "v")
			end := rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"}).Draw(t, "end")
			text, cells, places = text+u+","+v+end, append(cells, u, v), append(places, fmt.Sprint("line ", line+1))
			line += strings.Count(end, "\n")
		}
		pairs, err := table.OpenText(strings.NewReader(text), table.Hints{Header: spec.Off})
		if err != nil {
			t.Fatal(err)
		}
		data, err := pairs.Read(table.Request{Keys: [][]int{{0, 1}}})
		if err != nil {
			t.Fatal(err)
		}
		if got := data.Keys[0].Texts(); !slices.Equal(got, cells) {
			t.Fatalf("cells = %q, want %q", got, cells)
		}
		for i, want := range places {
			if got := data.Place(50 + i); got != want {
				t.Errorf("row %d is in %s, want %s", 50+i, got, want)
			}
		}
	})
}
