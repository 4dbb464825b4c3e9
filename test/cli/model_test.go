package cli_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/graphsiege/graphsiege/engine/dataset"
	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func readMatrix(t *testing.T, path ...string) *mat.Dense {
	t.Helper()
	m, err := dataset.ReadWeights(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestPredictGivesPyTorchsLogits(t *testing.T) {
	t.Parallel()
	user, cora := clustertest.NewUser(t), sharedtest.Path(t, "data/graphs/cora.npz")
	for _, name := range []string{"pyg_gcn", "pyg_sgc", "pyg_sage", "pyg_gat", "deeprobust_gcn"} {
		logits := sharedtest.Path(t, "models/cora_"+strings.Replace(name, "deeprobust", "pyg", 1)+".logits.npy")
		user.Run("predict", cora, "--model", sharedtest.Path(t, "models/cora_"+name+".pt"), "--out", "logits.npy", "--check-logits", logits)
		difference := readMatrix(t, user.Home, "logits.npy")
		if difference.Sub(difference, readMatrix(t, logits)); max(mat.Max(difference), -mat.Min(difference)) > 1e-4 {
			t.Errorf("%s: the logits differ by %v to %v", name, mat.Min(difference), mat.Max(difference))
		}
	}
	sgc := []string{"--model", sharedtest.Path(t, "models/cora_pyg_sgc.pt"), "--check-logits", sharedtest.Path(t, "models/cora_pyg_sgc.logits.npy")}
	if got := user.Try(slices.Concat([]string{"attack", cora, "--targets", "0", "--hops", "3"}, sgc)...); got.Code != 2 || !strings.Contains(got.Stderr, "agrees if read as sgc 1433-7, hops 2") {
		t.Errorf("the wrong hops give %+v", got)
	}
	if got := user.Try(slices.Concat([]string{"attack", cora}, sgc)...); got.Code != 2 || !strings.Contains(got.Stderr, "--split") {
		t.Errorf("test nodes of an unknown split give %+v", got)
	}
}

// logitsOf runs predict, for a graph whose ids are its rows.
func logitsOf(t *testing.T, user *clustertest.User, graph, model, id string) []float64 {
	t.Helper()
	user.Run("predict", graph, "--model", model, "--out", "logits.npy")
	return readMatrix(t, user.Home, "logits.npy").RawRowView(number(t, id))
}

func number(t *testing.T, text string) int {
	t.Helper()
	n, err := strconv.Atoi(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestEvasionEqualsPredictingOnTheAttackedGraph(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 500 --features 60 --classes 4")
	for arch, method := range map[string]string{"gcn": "nettack", "sgc": "ig-jsma", "sage": "fga", "gat": "nettack-in"} {
		runLine(user, "train graph.npz --epochs 40 --out m.safetensors --arch "+arch)
		r := decodeLines[spec.Result](t, runLine(user, "attack graph.npz --model m.safetensors --targets 30 --perturb both --budget 6 --out r.jsonl --json --method "+method))[0]
		runLine(user, "graph apply graph.npz r.jsonl --out attacked.gsg")
		for graph, got := range map[string]float64{"graph.npz": r.MarginBefore, "attacked.gsg": r.MarginAfter} {
			if want := surrogate.Lead(logitsOf(t, user, graph, "m.safetensors", "30"), int32(number(t, r.Label))); math.Abs(got-want) > 1e-9 || len(r.Flips) == 0 {
				t.Errorf("%s on %s, after %d flips: the margin is %v, want %v", arch, graph, len(r.Flips), got, want)
			}
		}
	}
}

func TestModelBringsItsSplit(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 400 --features 60")
	runLine(user, "train graph.npz --seed 7 --epochs 20 --out m.safetensors")
	want := targetsOf(attack(t, user, "graph.npz", "--targets", "test", "--budget", "1", "--seed", "7"))
	if got := targetsOf(attack(t, user, "graph.npz", "--targets", "test", "--budget", "1", "--model", "m.safetensors")); !slices.Equal(got, want) {
		t.Errorf("the test nodes are %v, and those of training were %v", got, want)
	}
	write(t, user, "split.json", []byte(`{"idx_train": [0,1,2,3,4,5,6,7,8,9,10,11], "idx_val": [12], "idx_test": [13, 14]}`))
	if got := targetsOf(attack(t, user, "graph.npz", "--targets", "test", "--model", "m.safetensors", "--split", "split.json")); !slices.Equal(got, []string{"13", "14"}) {
		t.Errorf("with --split, the test nodes are %v", got)
	}
}

func TestModelFollowsNamesInAnyOrder(t *testing.T) {
	t.Parallel()
	user := clustertest.NewUser(t)
	edges, first, second := "source,target\n", "id,height,age,label\n", ""
	for v := range 40 {
		edges += fmt.Sprintf("n%d,n%d\n", v, (v+2)%40)
		height, age, label := float64(v%2)+float64(v)/100, float64(v%7)/7, []string{"=tall", "short"}[v%2]
		first += fmt.Sprintf("n%d,%.2f,%.2f,%s\n", v, height, age, label)
		second = fmt.Sprintf("n%d,%s,%.2f,%.2f\n", v, label, age, height) + second
	}
	write(t, user, "edges.csv", []byte(edges))
	write(t, user, "first.csv", []byte(first))
	write(t, user, "second.csv", []byte("id,label,age,height\n"+second))
	for _, features := range []string{"", " --drop-columns height,age"} {
		runLine(user, "train edges.csv --nodes first.csv --classes short,=tall --out m.safetensors"+features)
		predictions := func(nodes string) []string {
			runLine(user, "predict edges.csv --model m.safetensors --out p.csv --nodes "+nodes+features)
			var rows []string
			for line := range strings.Lines(string(read(t, user.Home, "p.csv"))) {
				cells := strings.Split(line, ",")
				rows = append(rows, fmt.Sprintf("%s %s %.4s", cells[0], cells[1], cells[2]))
			}
			return slices.Sorted(slices.Values(rows))
		}
		if got, want := predictions("second.csv"), predictions("first.csv"); !slices.Equal(got, want) || !strings.HasPrefix(want[0], `"n0" "'=tall"`) {
			t.Errorf("in another order, the predictions are\n%v, want\n%v", got, want)
		}
	}
}

func TestBadModelInputExitsWithItsCause(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 300 --features 20 --classes 3")
	runLine(user, "graph generate --out wide.npz --nodes 300 --features 21 --classes 3")
	runLine(user, "graph generate --out dense.npz --nodes 300 --features 20 --classes 3 --dense")
	runLine(user, "graph generate --out four.npz --nodes 300 --features 20 --classes 4")
	runLine(user, "train graph.npz --epochs 5 --out m.safetensors")
	runLine(user, "audit graph.npz --methods rnd --splits 1 --retrains 1 --targets 1 --out trials.jsonl")
	write(t, user, "zeros.npy", dataset.EncodeWeights(mat.NewDense(300, 3, nil)))
	before := files(t, user)
	for command, cause := range map[string]string{
		"train graph.npz": "--out",
		"train graph.npz --out n.safetensors --arch gin":         `"gin" is not one of`,
		"train graph.npz --out n.safetensors --heads 2":          "heads",
		"train graph.npz --out n.safetensors --hops 3":           "SGC",
		"train graph.npz --out n.safetensors --hidden 99999":     "too large",
		"train graph.npz --out n.safetensors --activation swish": "swish",
		"predict graph.npz":                                                "--model",
		"predict wide.npz --model m.safetensors":                           "takes 20 features, and the graph has 21",
		"predict dense.npz --model m.safetensors":                          "--binarize",
		"predict four.npz --model m.safetensors":                           "classes",
		"predict graph.npz --model graph.npz":                              "graph.npz",
		"predict graph.npz --model m.safetensors --check-logits zeros.npy": "no other activation",
		"attack graph.npz --hops 2":                                        "without --model",
		"attack graph.npz --method rnd --perturb both":                     "only edges",
		"attack graph.npz --method fga --cumulative":                       "plain Nettack",
		"attack graph.npz --knowledge 10":                                  "share",
		"attack graph.npz --report report.pdf":                             ".html",
		"audit graph.npz --targets 5,5":                                    "target twice",
		"audit graph.npz --victims model":                                  "none is given",
		"audit graph.npz --methods fga,fga":                                "twice",
		"audit graph.npz --targets all --splits 100 --retrains 1000":       "limit",
		"graph apply graph.npz trials.jsonl --out x.gsg":                   "audit",
	} {
		if got := user.Try(strings.Fields(command)...); got.Code != 2 || !strings.Contains(got.Stderr, cause) {
			t.Errorf("%s: got %+v, want exit code 2 and %q", command, got, cause)
		}
	}
	if after := files(t, user); !slices.Equal(after, before) {
		t.Errorf("the files were %v, and are now %v", before, after)
	}
}
