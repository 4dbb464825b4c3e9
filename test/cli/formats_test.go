package cli_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func TestEveryLabelledSampleIsAttackedInItsOwnNames(t *testing.T) {
	t.Parallel()
	for arguments, want := range map[string]string{ // a target, and its class in the file
		"graphs/acm.npz":                             "0 0",
		"graphs/tolokers.npz":                        "0 1",
		"formats/citeseer_dotted_keys.npz":           "0 Agents",
		"formats/planetoid_cora":                     "0 3",
		"formats/musae_facebook":                     "2 company",
		"formats/geomgcn_texas":                      "0 3",
		"formats/linqs_cornell":                      "http://cam.cornell.edu/ph/index.html student",
		"formats/gml_polblogs":                       "1490 1",
		"formats/graphml_polblogs":                   "1 0",
		"formats/german --label-column GoodCustomer": "1 -1",
	} {
		t.Run(arguments, func(t *testing.T) {
			args := strings.Fields(arguments)
			args[0] = sharedtest.Path(t, "data/"+args[0])
			target, _, _ := strings.Cut(want, " ")
			r := attack(t, clustertest.NewUser(t), append(args, "--targets", target, "--budget", "2")...)[0]
			if got := r.Target + " " + r.Label; got != want || !(r.MarginAfter < r.MarginBefore) {
				t.Errorf("got %+v, want a lower margin for %s", r, want)
			}
		})
	}
}

func TestInfoDescribesTheGraph(t *testing.T) {
	t.Parallel()
	user := clustertest.NewUser(t)
	write(t, user, "edges.csv", []byte("from,to\nhub,a\nhub,b\nhub,c\nhub,d\na,b\nb,a\nc,c\n"))
	write(t, user, "people.csv", []byte("id,label\nhub,x\na,x\nb,y\nc,x\nd,\nalone,y\n"))
	user.Run("graph", "convert", "edges.csv", "--nodes", "people.csv", "--out", "g.gsg")
	for _, graph := range []string{"edges.csv --nodes people.csv", "g.gsg"} {
		s := decodeLines[report.GraphSummary](t, user.Run(strings.Fields("graph info --json "+graph)...))[0]
		got := fmt.Sprint(s.GraphInfo, s.Degrees, s.MedianDegree, s.ClassSizes, s.Unlabelled, *s.Homophily)
		if want := "{6 5 0 2} [{0 0 1} {1 1 2} {2 3 2} {4 4 1}] 1 [{x 3} {y 2}] 1 0.5"; got != want {
			t.Errorf("%s: got %s, want %s", graph, got, want)
		}
	}
}

// Info reads only the head of a native file, but whatever uses the arrays must check them.
func TestDamagedNativeFileIsNeverUsed(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 200")
	user.Run("graph", "convert", "graph.npz", "--out", "g.gsg")
	data := read(t, user.Home, "g.gsg")
	data[len(data)/2] ^= 1
	write(t, user, "g.gsg", data)
	for _, command := range []string{"attack g.gsg", "graph convert g.gsg --out h.npz", "graph info g.gsg --largest-component"} {
		if got := user.Try(strings.Fields(command)...); got.Code != 2 || !strings.Contains(got.Stderr, "damaged") {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

func TestConvertNeverReplacesAnInput(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 200 --features 5")
	user.Run("graph", "convert", "graph.npz", "--out", "g.csv")
	before := read(t, user.Home, "g.nodes.csv")
	write(t, user, "other.csv", []byte("0,1\n"))
	for _, command := range []string{
		"graph convert g.csv --out g.csv",
		"graph convert other.csv --nodes g.nodes.csv --out g.csv",
		"graph convert g.csv --out g.nodes.csv",
		"attack g.csv --out g.nodes.csv",
	} {
		got := user.Try(strings.Fields(command)...)
		if got.Code != 2 || !strings.Contains(got.Stderr, "an input") || !bytes.Equal(read(t, user.Home, "g.nodes.csv"), before) {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

func TestClassesKeepTheirOrderInEveryExport(t *testing.T) {
	t.Parallel()
	user, coraML := clustertest.NewUser(t), sharedtest.Path(t, "data/graphs/cora_ml.npz") // whose classes are not in the order of their names
	const options = " --targets random:5 --budget 2 --json --"
	want := user.Run(append([]string{"attack", coraML}, strings.Fields(options+"save-surrogate W.npy")...)...)
	for _, export := range []string{"g.csv", "g.gsg", "g.npz", "pyg.npz --layout pyg"} {
		words := strings.Fields(export)
		user.Run(append([]string{"graph", "convert", coraML, "--out"}, words...)...)
		if got := user.Run(strings.Fields("attack " + words[0] + options + "surrogate W.npy")...); got != want {
			t.Errorf("%s: got %s, want %s", export, got, want)
		}
	}
}
