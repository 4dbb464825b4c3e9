package dataset_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/spec"
)

func TestEdgeListsAsPeopleSaveThem(t *testing.T) {
	const clean = "source,target\n1,12\n12,30\n30,1\n"
	for name, text := range map[string]string{
		"clean":                    clean,
		"no header":                "1,12\n12,30\n30,1",
		"byte-order mark":          "\ufeff" + clean,
		"UTF-16":                   must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"gzip":                     gzipped("\ufeff" + clean),
		"CRLF":                     strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                       strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":                     strings.ReplaceAll(clean, ",", "\t"),
		"bars":                     strings.ReplaceAll(clean, ",", "|"),
		"aligned":                  "  1   12\n 12\t30 \n 30    1\n",
		"spaces around cells":      " Source , TARGET \n 1 , 12\n12,\u00a030\n30 ,1\n",
		"quotes":                   "\"source\",\"target\"\n\"1\",\"12\"\n\"12\", \"30\"\n\" 30\",1\n",
		"comments and empty rows":  "# a graph\n\n% more\n1,12\n,\n#5,6\n12,30\n\n30,1 ,# last\n",
		"title":                    "My graph, 2024 edition, v2\nsecond title,\n\n" + clean,
		"title of two cells":       "Exported,today\n" + clean,
		"title without a header":   "https://example.org/data\n1 12\n12 30\n30 1\n",
		"Excel's sep line":         "sep=;\nsource;target\n1;12\n12;30\n30;1\n",
		"header in a comment":      "# target source\n12 1\n30 12\n1 30\n",
		"unknown header":           "citer,paper\n1,12\n12,30\n30,1\n",
		"floats":                   "1.0,1.2e+01\n12.0,3.000000000000000000e+01\n3e+01,1\n",
		"decimal commas":           "1,0;12,0;0,5\n12,0;30,0;1,5\n30,0;1,0;2,5\n",
		"blanks and decimal comma": "1 12 0,5\n12 30 1,5\n30 1 2,5\n",
		"trailing delimiters":      "source,target\n1,12,\n12,30,\n30,1,\n",
		"margin":                   ",,\n,1,12\n,12,30\n,30,1\n",
		"index of pandas":          ",0,1\n0,1,12\n1,12,30\n2,30,1\n",
		"row names of R":           "\"a\" \"b\"\n\"1\" 1 12\n\"2\" 12 30\n\"3\" 30 1\n",
		"other column order":       "year,dst,kind,src\n2001,12,a,1\n2002,30,b,12\n2003,1,a,30\n",
		"NetworkX":                 "1 12 {}\n12 30 {'weight': 2, 'kind': 'a b'}\n30 1 {}\n",
		"prefixed names":           "time,from_address,toAddress\n7,1,12\n8,12,30\n9,30,1\n",
		"saved twice":              ",Unnamed: 0,a,b\n0,2,1,12\n1,0,12,30\n2,1,30,1\n",
		"two files joined":         "source,target\n1,12\nsource,target\n12,30\n30,1\n",
		"a note over two lines":    "source,target,note\n1,12,\"a\n7,8\"\n12,30,\"say \"\"hi\"\"\"\n30,1,5\" disk\n",
	} {
		t.Run(name, func(t *testing.T) {
			g, _ := read(t, saveText(t, text), dataset.Options{})
			equal(t, "edges", edgesByID(g), "1-12 1-30 12-30")
			equal(t, "ids", ids(g), "1 12 30")
		})
	}
}

func TestIDsStayAsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"007,7\n7,08\n": "7-08 7-007",
		"9007199254740993,9007199254740992\n-4,9007199254740992\n": "-4-9007199254740992 9007199254740992-9007199254740993",
		"1.0,1.1\n1.1,1.10\n":                 "1.0-1.1 1.1-1.10",
		"12e3,NA\nNA,Ann Lee\n":               "NA-12e3 NA-Ann Lee",
		"\"#go\",\"a,b\"\n\"a,b\",\"'=x\"\n":  "=x-a,b #go-a,b",
		"source,target\nsource,a\n":           "a-source",
		",person,friend\n0,ann,bo\n1,bo,cy\n": "bo-cy bo-ann",
		"a,b\nb,1\n1,2\n2,3\n3,a\n":           "1-2 1-b 2-3 3-a a-b",
		"My network export\nann,bo\nbo,cy\n":  "bo-cy bo-ann",
		"u,v\nv,w\n":                          "u-v v-w",
		"PAR1,PAR2\nPAR2,PAR3\n":              "PAR1-PAR2 PAR2-PAR3",
		"999999999,1000000000\n":              "999999999-1000000000",
	} {
		g, _ := read(t, saveText(t, text), dataset.Options{})
		equal(t, text, edgesByID(g), want)
	}
}

func TestBadEdgeLists(t *testing.T) {
	for text, words := range map[string]string{
		"source,target\n1,2\n\n3\n4,5\n":        "line 4: the table has 2 columns, but this row has 1",
		"1,2\n2,3\n3,4,5\n":                     "line 3: the table has 2 columns, but this row has 3",
		"1\n2,3\n3,4\n":                         "line 1: the table has 2 columns",
		"source,target\n1,2,3\n2,3,4\n":         "line 1: the table has 3 columns",
		"ann\nbo,cy\ncy,di\n":                   "line 1: the table has 2 columns",
		"1,2\r\n2,\r\n3,4\r\n":                  "line 2: the id of a node is missing",
		"1,2\n2,3\n\"3,4\n4,5\n":                "line 3: a quote is never closed",
		"1,2\n2,3\n\"3\"x,4\n":                  "line 3: text follows the closing quote",
		"a,b\nb,K\xf6ln\n":                      "line 2: column \"2\" has \"K\\xf6ln\", which is not UTF-8",
		"go,rust\n#zig,go\n":                    "line 2: \"#zig,go\" could be a comment or a row",
		"1,2\n#DIV/0!,2\n2,3\n":                 "line 2: \"#DIV/0!\" is a spreadsheet's error",
		"who,whom\nann,bo\nbo,cy\n":             "line 1: it is unclear whether \"who\" and \"whom\" are nodes",
		"1,2\n1.45647E+14,2\n":                  "line 2: 1.45647E+14 has lost digits",
		"1;2\n2;1.000\n":                        "line 2: it is unclear whether \"1.000\" is in the thousands",
		"1,1.5\n1.0,2\n":                        "line 2: it is unclear whether \"1.0\" is a name",
		ring(30) + "Total,30\n":                 "line 31: \"Total\" is not a whole number",
		"1,2\n2,3\n3,NaN\n":                     "line 3: \"NaN\" is not a whole number",
		"a,b,weight\n1,2,1\n2,3,heavy\n3,1,2\n": "line 3: column \"weight\" has \"heavy\" among numbers",
		"id,label\n1,a\n2,b\n":                  "give it with --nodes",
		"0,1,1,0,1\n1,0,0,1,1\n":                "give --edge-columns",
		rows(12, func(i int) string { return fmt.Sprint(i, ",5,", i%3) }): "give --edge-columns",
		"a -> b\nb -> c\nc -> a\n":                                        "give --edge-columns",
		"1 pp 2\n2 pp 3\n":                                                "give --edge-columns",
		"edge_id,a,b\n7,1,2\n":                                            "give --edge-columns",
		",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n":                             "give --edge-columns",
		"user1,user2\nuser3,user4\n":                                      "give --edge-header",
		"0,1\n" + rows(12, func(i int) string { return fmt.Sprint(100+i, ",", 101+i) }): "give --edge-header",
		"% bip unweighted\n1 1\n1 2\n":   "bipartite",
		"source,target\n":                "lists no edges",
		"# nothing\n":                    "no rows",
		"1\n2\n":                         "two columns or more",
		`{"nodes": [1, 2]}`:              "not a table or a graph",
		"BZh9\x00\x01":                   "no known format",
		gzipped(ring(5000))[:4000]:       "damaged or truncated",
		"1," + strings.Repeat("x", 5000): "longer than the limit",
	} {
		path := saveText(t, text)
		_, _, err := dataset.ReadGraph(path, dataset.Options{})
		t.Run(words, func(t *testing.T) { wantInvalid(t, err, path, words) })
	}
}

func TestEdgeColumnsAndHeaderCanBeGiven(t *testing.T) {
	path := saveText(t, "who,whom\nann,bo\n")
	for header, want := range map[spec.Switch]string{spec.On: "bo-ann", spec.Off: "bo-ann who-whom"} {
		g, _ := read(t, path, dataset.Options{EdgeColumns: dataset.EdgeColumns{Header: header}})
		equal(t, "edges", edgesByID(g), want)
	}
	g, report := read(t, saveText(t, "n,Buyer,x,seller,y\n0,1,0,2,0\n1,2,0,3,0\n"), dataset.Options{EdgeColumns: dataset.EdgeColumns{Ends: []string{"buyer", "4"}}})
	equal(t, "edges", edgesByID(g), "1-2 2-3")
	wantNote(t, report, `Left out of the edge list: "n", "x", "y".`)
}

func TestPathWithWholeWeightsAndNoHeader(t *testing.T) {
	g, _ := read(t, saveText(t, rows(19, func(i int) string { return fmt.Sprint(i, ",", i+1, ",", i%5+1) })), dataset.Options{})
	equal(t, "graph", fmt.Sprint(g.Info()), "{20 19 0 0}")
}

func TestWeightsAreCounted(t *testing.T) {
	g, report := read(t, saveText(t, "from,to,weight\n1,2,0\n2,3,2.5\n3,4,\n3,4,1\n4,4,1\n"), dataset.Options{})
	equal(t, "edges", edgesByID(g), "2-3 3-4")
	equal(t, "ids", ids(g), "1 2 3 4")
	equal(t, "cleaning", fmt.Sprintf("%+v", report.Cleaning), "{OneWayEdges:2 RepeatedEdges:1 SelfLoops:1 WeightedEdges:1 ZeroWeightEdges:1}")
}

// A long file is read in many chunks, side by side, and quoted line ends fall across them.
func TestLongEdgeListMatchesAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	node := func() string { return fmt.Sprint([]string{"", "n", "12345678"}[random.IntN(3)], 1+random.IntN(40_000)) }
	want := map[[2]string]bool{}
	const edges = 60_000
	text := "source,target,note\r\n" + rows(edges, func(int) string {
		u, v := node(), node()
		if u != v {
			want[[2]string{u, v}], want[[2]string{v, u}] = true, true
		}
		return fmt.Sprintf("%s,%s,\"a\r\nb,c\"\r", u, v)
	})
	g, _ := read(t, saveText(t, text), dataset.Options{})
	equal(t, "edges", 2*g.Edges(), len(want))
	for arc := range slices.Chunk(g.Arcs(), 2) {
		u, v := arc[0], arc[1]
		if !want[[2]string{g.ID(u), g.ID(v)}] {
			t.Fatalf("edge %s-%s is not in the file", g.ID(u), g.ID(v))
		}
	}
	path := saveText(t, text+"\r\n5,,x\r\n")
	_, _, err := dataset.ReadGraph(path, dataset.Options{})
	wantInvalid(t, err, path, fmt.Sprintf("line %d: the id of a node is missing", 2*edges+3))
}

func TestGzipBombIsStoppedEarly(t *testing.T) {
	if testing.Short() {
		t.Skip("unpacks 20 MB")
	}
	for name, line := range map[string]string{"rows": "0,1\n", "one row": "7777", "blanks": "\n\n\n\n"} {
		t.Run(name, func(t *testing.T) {
			const megabytes = 10_000
			path := saveText(t, gzipped("1,2\n2,3\n")+strings.Repeat(gzipped(strings.Repeat(line, 1<<18)), megabytes))
			var err error
			if bytes := allocated(func() { _, _, err = dataset.ReadGraph(path, dataset.Options{}) }); bytes > 256<<20 {
				t.Errorf("allocated %d MiB", bytes>>20)
			}
			wantInvalid(t, err, path, "limit")
		})
	}
}
