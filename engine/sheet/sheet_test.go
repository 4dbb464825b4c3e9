package sheet_test

import (
	"bytes"
	"encoding/csv"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphsiege/graphsiege/engine/sheet"
)

func TestFormulasAreEscaped(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1":     `"'=1+1"`,
		" =1+1":    `"' =1+1"`,
		"+49 30":   `"'+49 30"`,
		"-1+2":     `"'-1+2"`,
		"@SUM(A1)": `"'@SUM(A1)"`,
		"\t=A1":    "\"'\t=A1\"",
		"'=1":      `"''=1"`,
		"-1":       `"-1"`,
		"'tis":     `"'tis"`,
		`a;"b",=c`: `"a;""b"",=c"`,
		"":         "",
	} {
		if got := string(sheet.AppendText(nil, text)); got != want {
			t.Errorf("cell for %q = %s, want %s", text, got, want)
		}
	}
}

func TestTextComesBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("'=+-@ 1.a,\"\n\té")), 1, 6, -1).Draw(t, "text")
		row, err := csv.NewReader(bytes.NewReader(sheet.AppendText(nil, text))).Read()
		if err != nil || len(row) != 1 || sheet.Unescape(row[0]) != text {
			t.Errorf("%q came back as %q, %v", text, row, err)
		}
	})
}
