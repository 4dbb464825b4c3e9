package table

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
	"testing"
)

// FuzzScanner holds the scanner against encoding/csv, on the text that both take to be plain CSV.
func FuzzScanner(f *testing.F) {
	f.Add([]byte("a,\"b \"\"c\"\",\nd\", e\n\n,1\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		var got [][]string
		var lines []int
		plain := !bytes.ContainsAny(text, "\r\t")
		for s := newScanner(',', text, 1); s.more(); {
			if err := s.next(); err != nil || s.comment {
				plain = false
			} else if len(s.raw) > 0 {
				got, lines = append(got, toStrings(s.cells)), append(lines, s.rowLine)
			}
		}
		if cut := wholeRows(text, ','); cut > 0 && text[cut-1] != '\n' && text[cut-1] != '\r' {
			t.Errorf("a chunk ends at byte %d, inside a line", cut)
		}
		reader := csv.NewReader(bytes.NewReader(text))
		reader.FieldsPerRecord = -1
		for i := 0; plain && i < len(got); i++ {
			want, err := reader.Read()
			if err != nil { // it is stricter about quotes
				return
			}
			for c := range want {
				want[c] = strings.TrimSpace(want[c])
			}
			if line, _ := reader.FieldPos(0); !slices.Equal(got[i], want) || line != lines[i] {
				t.Fatalf("line %d = %q, want line %d = %q", lines[i], got[i], line, want)
			}
		}
	})
}
