// Package deploy_test checks the deployment files with the real tools, and runs their command lines
// as processes on loopback.
package deploy_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

// needs skips a test in a short run, or if one of the programs is missing.
func needs(t *testing.T, programs ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("runs real programs")
	}
	for _, name := range programs {
		sharedtest.Program(t, name)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

// command returns a command with none of the real user's settings, so it knows of no real cluster.
func command(t *testing.T, env []string, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = append([]string{"HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}, env...)
	return cmd
}

// output runs a command that must succeed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}
	return string(stdout)
}

// checkRefused runs a command that must fail for the given reason.
func checkRefused(t *testing.T, cmd *exec.Cmd, reason string) {
	t.Helper()
	if said, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(said), reason) {
		t.Errorf("%v ended with %v, want a refusal with %q:\n%s", cmd, err, reason, said)
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &value))
	return value
}
