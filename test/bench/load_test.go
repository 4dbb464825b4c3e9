//go:build linux

package bench_test

import (
	"bufio"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// generated returns a file with that many edges, ten for each node.
func generated(b *testing.B, edges int, extension, flags string) string {
	b.Helper()
	path := filepath.Join(b.TempDir(), "graph"+extension)
	clustertest.NewUser(b).Run(strings.Fields(fmt.Sprintf("graph generate --nodes %d --edges %d --seed %s --out %s %s",
		edges/10, edges, cmp.Or(os.Getenv("SEED"), "1"), path, flags))...)
	return path
}

func numberID(v int32) string { return strconv.Itoa(int(v)) }
func textID(v int32) string   { return fmt.Sprintf("user%x", uint32(v)*2654435761) }

// shuffledEdgeList returns CSV in no order, which is the hardest to load.
func shuffledEdgeList(b *testing.B, edges int, id func(int32) string) string {
	b.Helper()
	g, _, err := dataset.ReadGraph(generated(b, edges, ".npz", "--features 0"), dataset.Options{})
	check(b, err)
	random, rows := rand.New(rand.NewPCG(1, 1)), make([][2]int32, 0, edges)
	for arc := range slices.Chunk(g.Arcs(), 2) {
		u, v := arc[0], arc[1]
		if side := random.IntN(2); u < v {
			rows = append(rows, [2][2]int32{{u, v}, {v, u}}[side])
		}
	}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	file, err := os.Create(filepath.Join(b.TempDir(), "edges.csv"))
	check(b, err)
	w := bufio.NewWriter(file)
	fmt.Fprintln(w, "source,target")
	for _, row := range rows {
		fmt.Fprintf(w, "%s,%s\n", id(row[0]), id(row[1]))
	}
	check(b, cmp.Or(w.Flush(), file.Sync(), file.Close()))
	return file.Name()
}

// comparePandas takes turns with pandas, and reports the median of how many times longer that takes.
func comparePandas(b *testing.B, path string, edges int) {
	b.Helper()
	python, user := sharedtest.Python(b, "pandas", "pyarrow", "scipy"), clustertest.NewUser(b)
	for _, engine := range []string{"c", "pyarrow"} {
		ratios := make([]float64, 5)
		for i := range ratios {
			output, err := exec.Command(python, "testdata/load_edges.py", path, engine).Output()
			check(b, err)
			var seconds float64
			var found int
			if _, err := fmt.Sscan(string(output), &seconds, &found); err != nil || found != edges {
				b.Fatalf("pandas printed %q", output)
			}
			ratios[i] = seconds / run(b, user, []string{"graph", "info", path}).wall.Seconds()
		}
		slices.Sort(ratios)
		b.ReportMetric(ratios[len(ratios)/2], "x-pandas-"+engine)
	}
}

func BenchmarkLoad(b *testing.B) {
	const million = 1_000_000
	for _, millions := range []int{1, 10, 100} {
		b.Run(fmt.Sprint("csv/", millions, "M"), func(b *testing.B) {
			path := shuffledEdgeList(b, millions*million, numberID)
			if measure(b, []string{"graph", "info", path}); millions == 10 {
				comparePandas(b, path, millions*million)
			}
		})
	}
	for _, millions := range []int{1, 10} {
		edges := millions * million
		b.Run(fmt.Sprint("csv-text/", millions, "M"), func(b *testing.B) {
			path := shuffledEdgeList(b, edges, textID)
			if measure(b, []string{"graph", "info", path}); millions == 10 {
				comparePandas(b, path, edges)
			}
		})
		b.Run(fmt.Sprint("csv-nodes/", millions, "M"), func(b *testing.B) {
			measure(b, []string{"graph", "info", generated(b, edges, ".csv", "--features 32 --dense")})
		})
	}
	for _, millions := range []int{1, 10, 100} {
		b.Run(fmt.Sprint("gsg/", millions, "M"), func(b *testing.B) {
			path := generated(b, millions*million, ".gsg", "--features 32 --dense")
			b.Run("open", func(b *testing.B) { measure(b, []string{"graph", "info", path}) })
			// Asking for the classes in their own order makes it check every byte, and count afresh.
			b.Run("check", func(b *testing.B) { measure(b, []string{"graph", "info", path, "--classes", "0,1,2,3,4,5,6"}) })
		})
	}
}
