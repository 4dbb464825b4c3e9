package deploy_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func reservePort(t *testing.T) string {
	t.Helper()
	_, port, _ := net.SplitHostPort(clustertest.ReserveAddress(t))
	return port
}

// scriptEnv gives a script its programs, and ports of the test's own in place of every default.
func scriptEnv(t *testing.T, etcdPort string, path ...string) []string {
	t.Helper()
	needs(t, "bash", "openssl")
	return []string{
		"PATH=" + strings.Join(append(path, programs(t), os.Getenv("PATH")), string(os.PathListSeparator)),
		"PORT_ETCD=" + etcdPort,
		"PORT_ETCD_PEER=" + reservePort(t),
		"PORT_COORDINATOR=" + reservePort(t),
		"PORT_COORDINATORS=" + reservePort(t) + " " + reservePort(t),
	}
}

func (s *server) checkLeftNothingRunning() {
	s.t.Helper()
	if syscall.Kill(-s.cmd.Process.Pid, 0) == nil {
		s.t.Errorf("%v left a process behind", s.cmd)
	}
}

func TestLocalScript(t *testing.T) {
	etcdPort, dir := reservePort(t), filepath.Join(t.TempDir(), "my cluster")
	env := scriptEnv(t, etcdPort)
	start := func() (*server, *clustertest.User) {
		script := startServer(t, command(t, env, "./local.sh", dir, "3"))
		await(t, "the cluster", func() bool { return strings.Contains(script.log(), "The cluster is up") }, script)
		settings := output(t, command(t, nil, "bash", "-c", `source "$0" && env | grep ^GRAPHSIEGE_`, filepath.Join(dir, "client.env")))
		return script, clustertest.NewUser(t, strings.Split(strings.TrimSpace(settings), "\n")...)
	}
	script, user := start()
	awaitMembers(t, user, 2, 3, script)
	j := newJob(t)
	j.args = append(j.args, "--idempotency-key", "kept")
	j.checkOutput(t, j.runAs(user))
	checkEtcdWantsACertificate(t, secrets(filepath.Join(dir, "secrets")), "127.0.0.1:"+etcdPort)

	check(t, script.cmd.Process.Signal(syscall.SIGTERM))
	script.wait()
	script.checkLeftNothingRunning()

	_, user = start()
	j.checkOutput(t, user.Run("jobs", "results", "kept", "--json"))
}

// sbatch runs a copy of the script, as Slurm does, on two nodes that are both this machine.
func sbatch(t *testing.T, env []string, args ...string) *server {
	t.Helper()
	spooled := filepath.Join(t.TempDir(), "slurm_script")
	check(t, os.WriteFile(spooled, []byte(readFile(t, "slurm.sbatch")), 0o600))
	cmd := command(t, env, "bash", append([]string{spooled}, args...)...)
	cmd.Env = append(cmd.Env, "SLURM_JOB_ID=1", "SLURM_JOB_NODELIST=localhost,127.0.0.1", "SLURMD_NODENAME=localhost", "SLURM_SUBMIT_DIR="+sharedtest.Root())
	return startServer(t, cmd)
}

func TestSlurmScript(t *testing.T) {
	needs(t, "getent")
	standIns, err := filepath.Abs("testdata/slurm")
	check(t, err)
	env, dir := scriptEnv(t, reservePort(t), standIns), t.TempDir()
	j := newJob(t)
	args := append([]string{dir}, j.args...)

	// The first allocation loses its workers, and the second finishes the job.
	lost := sbatch(t, append(env, "SRUN_FAILS=1"), args...)
	if code := lost.wait(); code == 0 || !strings.Contains(lost.log(), "a server stopped") {
		t.Errorf("without workers, the script ended with code %d", code)
	}
	lost.checkLeftNothingRunning()
	if _, err := os.Stat(filepath.Join(dir, "results.jsonl")); err == nil {
		t.Error("an unfinished attack has a results file")
	}

	requeued := sbatch(t, env, args...)
	if code := requeued.wait(); code != 0 {
		t.Fatalf("exit code %d", code)
	}
	requeued.checkLeftNothingRunning()
	j.checkOutput(t, readFile(t, dir, "results.jsonl"))
}

func TestScriptsPassShellcheck(t *testing.T) {
	needs(t, "shellcheck")
	cmd := exec.Command("shellcheck", "--external-sources", "deploy/make-secrets.sh", "deploy/processes.sh", "deploy/local.sh", "deploy/slurm.sbatch")
	cmd.Dir = sharedtest.Root()
	if findings, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, findings)
	}
}
