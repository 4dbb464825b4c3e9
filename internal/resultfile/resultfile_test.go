package resultfile_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/encoding/unicode"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/resultfile"
)

var results = []spec.Result{
	{
		Target: "007", Label: "-1", Degree: 3, Attackers: []string{"007"}, MarginBefore: 1.5, MarginAfter: -0.25,
		Status: spec.Broken, FlipsToBreak: new(2),
		Flips: []spec.Flip{
			{Kind: spec.AddEdge, Node: "007", Other: "Zoë, \"Z\"\n<3", Margin: 0.5},
			{Kind: spec.RemoveFeature, Node: "007", Feature: new(0), FeatureName: "age=30", Margin: -0.25},
		},
	},
	{Target: "=1+1", Label: "@home", Attackers: []string{}, MarginBefore: 2e-9, MarginAfter: 2e-9, Status: spec.Blocked, Stop: spec.StopNoAttackers, Flips: []spec.Flip{}},
}

var attacks = []resultfile.Attack{
	{Target: "007", Degree: 3, Flips: []spec.Flip{
		{Kind: spec.AddEdge, Node: "007", Other: "Zoë, \"Z\"\n<3"},
		{Kind: spec.RemoveFeature, Node: "007", Feature: new(0), FeatureName: "age=30"},
	}},
	{Target: "=1+1", Flips: []spec.Flip{}},
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func write(tb testing.TB, name string, results []spec.Result) string {
	tb.Helper()
	format, err := resultfile.FormatOf(name)
	check(tb, err)
	var file strings.Builder
	w := format.Attack(&file)
	for _, r := range results {
		check(tb, w.Write(r))
	}
	check(tb, w.Close())
	return file.String()
}

func read(file string) (all []resultfile.Attack, err error) {
	err = resultfile.Read(strings.NewReader(file), func(a resultfile.Attack) error {
		all = append(all, a)
		return nil
	})
	return all, err
}

func checkRead(t *testing.T, name, file string, want []resultfile.Attack) {
	t.Helper()
	got, err := read(file)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%s: error %v (-want +got):\n%s", name, err, diff)
	}
}

func TestEveryFormatIsReadBack(t *testing.T) {
	for _, name := range []string{"r.jsonl", "r.json", "r.ndjson", "R.CSV", "r.parquet"} {
		checkRead(t, name, write(t, name, results), attacks)
	}
}

func TestCSVKeepsTextFromBeingFormulas(t *testing.T) {
	want := `target,label,degree,attackers,margin_before,margin_after,status,flips_to_break,stop,flips
"007","-1",3,"[""007""]",1.5,-0.25,broken,2,budget,"[{""kind"":""add_edge"",""node"":""007"",""other"":""Zoë, \""Z\""\n<3"",""margin"":0.5},{""kind"":""remove_feature"",""node"":""007"",""feature"":0,""feature_name"":""age=30"",""margin"":-0.25}]"
"'=1+1","'@home",0,"[]",0.000000002,0.000000002,blocked,,no_attackers,"[]"
`
	if diff := cmp.Diff(want, write(t, "r.csv", results)); diff != "" {
		t.Error(diff)
	}
}

func TestParquetHasTheFieldsOfJSON(t *testing.T) {
	rows := parquet.NewGenericReader[any](strings.NewReader(write(t, "r.parquet", results)))
	for _, want := range results {
		row, text := make([]any, 1), new(bytes.Buffer)
		if n, err := rows.Read(row); n != 1 {
			t.Fatal(err)
		}
		check(t, resultfile.NewJSONEncoder(text).Encode(row[0]))
		var got spec.Result
		decoder := json.NewDecoder(text)
		decoder.DisallowUnknownFields()
		check(t, decoder.Decode(&got))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestParquetDoesNotHoldAllRowsInMemory(t *testing.T) {
	hub := results[0]
	hub.Flips = slices.Repeat(hub.Flips, 5000)
	data := write(t, "r.parquet", slices.Repeat([]spec.Result{hub}, 60))
	file, err := parquet.OpenFile(strings.NewReader(data), int64(len(data)))
	check(t, err)
	if groups := len(file.RowGroups()); groups < 2 || file.NumRows() != 60 {
		t.Errorf("%d rows in %d groups", file.NumRows(), groups)
	}
}

func TestResavedFilesGiveTheSameFlips(t *testing.T) {
	for _, name := range []string{"r.jsonl", "r.csv"} {
		file := write(t, name, results)
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
		check(t, err)
		checkRead(t, name+" in UTF-16", wide, attacks)
		checkRead(t, name+" from Windows", "\ufeff"+strings.ReplaceAll(file, "\n", "\r\n\r\n"), attacks)
	}
	want := []resultfile.Attack{{Target: "12", Degree: 3, Flips: []spec.Flip{{Kind: spec.AddFeature, Node: "12", Feature: new(35)}}}}
	const flips, cell = `[{"kind":"add_feature","node":12,"other":null,"feature":35.0}]`, `"[{""kind"":""add_feature"",""node"":""12"",""feature"":35}]"`
	for name, file := range map[string]string{
		"numbers for ids": `{"target":12,"degree":3.0,"flips":` + flips + `}`,
		"one array":       "[\n {\"target\": \"12\",\n  \"degree\": 3, \"flips\": " + flips + "}\n]\n",
		"semicolons":      "Attack on Cora;;;\n;;;\nTarget;Margin; DEGREE ;Flips\n12;1,5;3;" + cell + "\n;;;\n",
		"bare CRs":        "target,degree,flips\r12,3," + cell + "\r",
		"tabs":            "flips\tflips_to_break\ttarget\tdegree\n" + cell + "\t\t12\t3.0\n",
	} {
		checkRead(t, name, file, want)
	}
}

func TestFileCutWithinARowIsRefused(t *testing.T) {
	for _, name := range []string{"r.jsonl", "r.csv", "r.parquet"} {
		file := write(t, name, results)
		for size := range len(file) {
			betweenRows := name != "r.parquet" && size > 0 && strings.Contains(file[size-1:size+1], "\n")
			if _, err := read(file[:size]); !betweenRows && !errors.Is(err, spec.ErrInvalid) {
				t.Fatalf("%s, cut to %d of %d bytes: error %v", name, size, len(file), err)
			}
		}
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	const good, header = `{"target":"1","degree":1,"flips":[]}` + "\n", "title\ntarget,degree,flips\n1,1,[]\n"
	withFlip := func(flip string) string { return good + `{"target":"1","degree":1,"flips":[` + flip + "]}\n" + good }
	for file, words := range map[string]string{
		"":                      "no results",
		"target,degree,flips\n": "no results",
		"from,to\n1,2\n":        "not results of an attack",

		good + "\n" + `{"target":"1","deg`:           "line 3: the file is cut short",
		good + "oops\n" + good:                       "line 2: invalid character",
		good + `{"target":"1","degree":1}`:           "line 2: a result needs",
		good + `{"target":"1","degree":1,"flips":7}`: "line 2: flips cannot be a JSON number",
		"[" + good:                                       "the file is cut short",
		"[" + good + "]" + good:                          "line 2: more follows",
		withFlip(`{"node":"1","other":"2"}`):             `line 2: flip 1: the kind "" is not one of`,
		withFlip(`{"kind":"add_edge","node":"1"}`):       "line 2: flip 1: a node is missing",
		withFlip(`{"kind":"add_feature","node":"1"}`):    `line 2: flip 1: the feature is ""`,
		header + "1,1.5,[]\n":                            `line 4: the degree is "1.5"`,
		header + "1,1\n":                                 "line 4: the table has 3 columns, but this row has 2",
		header + "1,1,[],[]\n":                           "line 4: the table has 3 columns, but this row has 4",
		header + "Zo\xeb,1,[]\n":                         `line 4: column "target" has "Zo\xeb", which is not UTF-8`,
		header + `1,1,"[{""kind"":""add"` + "\n1,1,[]\n": "are not a whole JSON list",
		header + "1,1,[" + strings.Repeat("[", 32766):    "a spreadsheet cuts cells",
	} {
		if _, err := read(file); !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), words) {
			t.Errorf("%q: error %v, want %q", file, err, words)
		}
	}
}

// FuzzRead checks that text is either refused as invalid, or read as something that survives being
// written and read again.
func FuzzRead(f *testing.F) {
	f.Add(write(f, "r.jsonl", results))
	f.Add(write(f, "r.csv", results))
	f.Add("title\nflips;degree;target\n[];1.0;a\n")
	f.Add(`[{"target":1,"degree":1,"flips":[{"kind":"add_feature","node":1,"feature":2.0}]}]`)
	f.Fuzz(func(t *testing.T, file string) {
		if strings.HasPrefix(file, "PAR1") {
			t.Skip("a library parses Parquet")
		}
		got, err := read(file)
		if err != nil {
			if !errors.Is(err, spec.ErrInvalid) {
				t.Fatal(err)
			}
			return
		}
		var again []spec.Result
		for _, a := range got {
			again = append(again, spec.Result{Target: a.Target, Degree: a.Degree, Flips: a.Flips})
		}
		checkRead(t, "JSON", write(t, "r.jsonl", again), got)
		if !slices.ContainsFunc(got, func(a resultfile.Attack) bool { return strings.Contains(a.Target, "\r\n") }) { // CSV reads that as \n
			checkRead(t, "CSV", write(t, "r.csv", again), got)
		}
	})
}
