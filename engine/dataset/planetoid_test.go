package dataset_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

var planetoidSuffixes = []string{"graph", "test.index", "allx", "tx", "ally", "ty", "y"}

func planetoidFile(folder, suffix string) string { return filepath.Join(folder, "ind.tiny."+suffix) }

func planetoidFixture(suffix string) []byte {
	return must(os.ReadFile(planetoidFile("testdata/planetoid", suffix)))
}

func copyPlanetoid(tb testing.TB) string {
	tb.Helper()
	folder := tb.TempDir()
	must(0, os.CopyFS(folder, os.DirFS("testdata/planetoid")))
	return folder
}

func TestPlanetoidWithPermutedRowsAndAGap(t *testing.T) {
	g, report := read(t, "testdata/planetoid", dataset.Options{})
	equal(t, "neighbours", neighbors(g), "[1 5] [0] [] [4] [3] [0]")
	equal(t, "features", features(g), "[1 0 0] [0 0.5 -2] [0 0 0] [0 3 0] [0 0 0] [5 0 0]")
	equal(t, "labels", labels(g), "[0 1] 0 1 1 0 -1 1")
	equal(t, "split", roles(g), "[1 2 2 3 0 3]")
	equal(t, "remark", strings.HasPrefix(fmt.Sprint(report.Notes()), "[Left 1 node without features or a label"), true)
}

func TestPlanetoidCora(t *testing.T) {
	g, _ := read(t, sharedtest.Path(t, "data/formats/planetoid_cora"), dataset.Options{})
	equal(t, "counts", fmt.Sprint(g.Info()), "{2708 5278 1433 7}")
	for role, want := range map[graph.Role]int{graph.Train: 140, graph.Validation: 500, graph.Test: 1000} {
		equal(t, "nodes of a role", len(g.Split(0).Nodes(role)), want)
	}
	// These sums are those of PyG's read_planetoid_data. Each changes if rows are misplaced.
	var labelSum, featureSum int
	for v := range int32(g.Nodes()) {
		columns, _ := g.Features().Row(v)
		labelSum, featureSum = labelSum+int(v*g.Label(v)), featureSum+int(v)*len(columns)
	}
	equal(t, "sum of node × label", labelSum, 10506393)
	equal(t, "sum of node × features", featureSum, 66204708)
}

func TestBadPlanetoid(t *testing.T) {
	sharedList := "\x80\x02}(K\x00]q\x00(" + strings.Repeat("K\x01", 1000) + "e" + strings.Repeat("K\x01h\x00", 1000) + "u."
	for words, c := range map[string]struct {
		suffix, content string
		blamesFolder    bool
	}{
		"lacks its file ind.NAME.ty":          {"ty", "", true},
		"tx has 2 rows, but test.index has 1": {"test.index", "5\n", true},
		"allx has 3 rows, but ally has 2":     {"ally", string(planetoidFixture("ty")), true},
		"test.index lists node 5 twice":       {"test.index", "5\n5\n", true},
		"the file claims 2000000001 nodes":    {"test.index", "5\n2000000000\n", true},
		`line 2: "x" is not the number`:       {"test.index", "5\nx\n", false},
		"not a pickle":                        {"allx", "1,2,3\n", false},
		"the labels are a sparse matrix":      {"y", string(planetoidFixture("tx")), false},
		"neither an array of numbers nor":     {"tx", "\x80\x02N.", false},
		`the pickle asks for "os.system"`:     {"graph", "\x80\x02cos\nsystem\n.", false},
		"the pickle is not a dict":            {"graph", "\x80\x02].", false},
		"entry 0 of the dict is not":          {"graph", "\x80\x02}K\x00Ns.", false},
		"a neighbour of node 0 is not":        {"graph", "\x80\x02}K\x00]Nas.", false},
		"the nodes share their lists":         {"graph", sharedList, false},
	} {
		t.Run(words, func(t *testing.T) {
			folder := copyPlanetoid(t)
			path := planetoidFile(folder, c.suffix)
			if must(0, os.Remove(path)); c.content != "" {
				must(0, os.WriteFile(path, []byte(c.content), 0o600))
			}
			if c.blamesFolder {
				path = folder
			}
			_, _, err := dataset.ReadGraph(folder, dataset.Options{})
			wantInvalid(t, err, path, words)
		})
	}
}

// FuzzPlanetoid changes one file of a sound folder.
func FuzzPlanetoid(f *testing.F) {
	for i, suffix := range planetoidSuffixes {
		f.Add(uint8(i), planetoidFixture(suffix))
	}
	folder := copyPlanetoid(f)
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		suffix := planetoidSuffixes[int(which)%len(planetoidSuffixes)]
		path := planetoidFile(folder, suffix)
		must(0, os.WriteFile(path, content, 0o600))
		g, _, err := dataset.ReadGraph(folder, dataset.Options{})
		must(0, os.WriteFile(path, planetoidFixture(suffix), 0o600))
		switch {
		case err == nil:
			checkSound(t, g)
		case strings.HasPrefix(err.Error(), path):
			wantInvalid(t, err, path, "")
		default:
			wantInvalid(t, err, folder, "")
		}
	})
}
