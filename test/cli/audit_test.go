package cli_test

import (
	"math"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/engine/surrogate"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func probabilityMargin(logits []float64, label int) float64 {
	total := floats.LogSumExp(logits)
	for c, z := range logits {
		logits[c] = math.Exp(z - total)
	}
	return surrogate.Lead(logits, int32(label))
}

func TestTrialEqualsAttackingApplyingAndTraining(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 400 --features 60 --classes 3")
	const options = " --targets 25 --perturb both --budget 8"
	runLine(user, "train graph.npz --epochs 15 --out given.safetensors")
	runLine(user, "audit graph.npz --model given.safetensors --victims gcn,model --methods ig-fgsm --splits 1 --retrains 1 --out trials.jsonl"+options)
	attacked := decodeLines[spec.Result](t, runLine(user, "attack graph.npz --model given.safetensors --method ig-fgsm --json --out r.jsonl"+options))[0]
	runLine(user, "graph apply graph.npz r.jsonl --out attacked.gsg")
	runLine(user, "train graph.npz --out control.safetensors")
	runLine(user, "train attacked.gsg --out poisoned.safetensors")

	trials := decodeLines[spec.Result](t, string(read(t, user.Home, "trials.jsonl")))
	for i, fixed := range []string{"control", "given"} {
		margin := func(graph, model string) float64 {
			return probabilityMargin(logitsOf(t, user, graph, model+".safetensors", "25"), number(t, attacked.Label))
		}
		trial := trials[i].Trial
		got := []float64{trial.Clean, trial.Evasion, trial.Control, trial.Poisoning}
		want := []float64{margin("graph.npz", fixed), margin("attacked.gsg", fixed), margin("graph.npz", "control"), margin("attacked.gsg", "poisoned")}
		if !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("%s: clean, evasion, control and poisoning are %v, want %v", trial.Victim, got, want)
		}
		if trials[i].Trial = nil; !cmp.Equal(trials[i], attacked) {
			t.Errorf("the audit's attack is %+v, want %+v", trials[i], attacked)
		}
	}
}

func TestAuditDoesNotDependOnTheCluster(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 200 --features 24 --classes 3")
	const audit = "audit graph.npz --json --methods nettack-in,fga,gf-attack --victims gcn,sgc --targets random:3 --splits 2 --retrains 2 --out trials.csv "
	want, trials := runLine(user, audit+"--workers 1 --report audit.html --plots plots"), string(read(t, user.Home, "trials.csv"))
	if verdicts := decodeLines[spec.Verdict](t, want); len(verdicts) != 6 || verdicts[5].Trials != 12 || strings.Count(trials, "\n") != 1+6*12 {
		t.Fatalf("the verdicts are\n%s and the trials\n%s", want, trials)
	}
	if made := files(t, user); !slices.Contains(made, "audit.html") || !slices.Contains(made, "plots/margins-sgc-poisoning.png") {
		t.Errorf("the files are %v", made)
	}

	cluster := clustertest.Start(t, clustertest.Options{Workers: 2})
	write(t, cluster.User, "graph.npz", read(t, user.Home, "graph.npz"))
	withoutSIMD := *user
	withoutSIMD.Env = []string{"GODEBUG=cpu.avx2=off"}
	variants := map[string]*clustertest.User{"--idempotency-key a --server " + cluster.Addresses(): cluster.User}
	if !testing.Short() {
		variants["--workers 3"] = &withoutSIMD
	}
	for flags, user := range variants {
		if got := runLine(user, audit+flags); got != want || string(read(t, user.Home, "trials.csv")) != trials {
			t.Errorf("the audit changes with %s %v", flags, user.Env)
		}
	}
	if got := runLine(cluster.User, "jobs results a --json --report later.html --server "+cluster.Addresses()); got != want {
		t.Errorf("the job's results are\n%s, want\n%s", got, want)
	}
	if page := string(read(t, cluster.User.Home, "later.html")); !strings.Contains(page, "gf-attack") {
		t.Error("the report from the job lacks its methods")
	}
}

func TestDegreeStatisticPassesItsCutoffOnlyWithTheTestOff(t *testing.T) {
	if testing.Short() {
		t.Skip("trains 80 models")
	}
	t.Parallel()
	user, cora := clustertest.NewUser(t), sharedtest.Path(t, "data/graphs/cora.npz")
	for use, noticed := range map[string]bool{"on": false, "off": true} {
		v := decodeLines[spec.Verdict](t, user.Run("audit", cora, "--largest-component", "--json", "--methods=nettack", "--splits=1", "--retrains=1", "--degree-test", use))[0]
		if (v.Noticeable > 0) != noticed || (v.DegreeStatistic >= spec.DefaultDegreeThreshold) != noticed || v.Poisoning > 0.1 || v.Clean < 0.75 {
			t.Errorf("with the test %s, the verdict is %+v", use, v)
		}
	}
}

func TestAuditSaysWhenItsFiguresMislead(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 300 --features 0 --classes 2 --homophily 0.5")
	const audit = "audit graph.npz --methods rnd --splits 1 --retrains 1 --budget 1 "
	tests := targetsOf(attack(t, user, "graph.npz", "--targets", "test", "--budget", "1"))
	output := runLine(user, audit+"--targets random:30 --out trials.jsonl --report audit.html")
	for _, target := range targetsOf(decodeLines[spec.Result](t, string(read(t, user.Home, "trials.jsonl")))) {
		if !slices.Contains(tests, target) {
			t.Errorf("the random target %s is no test node", target)
		}
	}
	if page := string(read(t, user.Home, "audit.html")); !strings.Contains(output, "The victim gcn") || !strings.Contains(page, "this audit says little</h1>") {
		t.Errorf("nothing says that the victim has learned nothing:\n%s", output)
	}
	if output := runLine(user, audit+"--targets 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"); !strings.Contains(output, "are training or validation nodes") {
		t.Errorf("nothing says that the victim knows some targets:\n%s", output)
	}
}

func TestInterruptedAuditNamesItsOutputsAgain(t *testing.T) {
	t.Parallel()
	user := userWithGraph(t, "--nodes 2000")
	p := user.Launch("audit", "graph.npz", "--json", "--retrains", "100", "--report", "my report.html")
	p.AwaitLog("Audit:")
	p.Signal(syscall.SIGINT)
	if code := p.Wait(); code != 1 || p.Output() != "" || !strings.Contains(p.Log(), " --report 'my report.html' --json") {
		t.Errorf("the exit code is %d, the output %q, and the log:\n%s", code, p.Output(), p.Log())
	}
}
