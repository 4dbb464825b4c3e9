package api_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/credentials"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

const module = "github.com/graphsiege/graphsiege"

// An outsideModule is a user's module, to which our internal packages are closed.
type outsideModule struct {
	t   *testing.T
	dir string
}

// newOutsideModule starts from our own requirements and sums, which the module cache is sure to hold.
func newOutsideModule(t *testing.T, program string) outsideModule {
	t.Helper()
	m := outsideModule{t, t.TempDir()}
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(sharedtest.Root(), name))
		check(t, err)
		check(t, os.WriteFile(filepath.Join(m.dir, name), data, 0o600))
	}
	check(t, os.WriteFile(filepath.Join(m.dir, "main.go"), []byte(program), 0o600))
	m.goCommand("mod", "edit", "-module=example.test/attack", "-require="+module+"@v0.0.0", "-replace="+module+"="+sharedtest.Root())
	return m
}

func (m outsideModule) goCommand(args ...string) string {
	m.t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=-buildvcs=false")
	output, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("go %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// packages returns a field of "go list" for the program, such as Imports.
func (m outsideModule) packages(field string) []string {
	m.t.Helper()
	return strings.Fields(m.goCommand("list", "-f", `{{join .`+field+` " "}}`))
}

func TestSDKManualInAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	manual := readManual(t, "sdk.md")
	outside := newOutsideModule(t, manual.section(t, "A first program", 1)[0])
	manual.checkAllRead(t)

	for _, path := range outside.packages("Imports") {
		if strings.Contains(path, ".") && path != module+"/client" {
			t.Errorf("the program imports %s, and should need only the SDK", path)
		}
	}
	for _, path := range outside.packages("Deps") {
		if strings.HasPrefix(path, "go.etcd.io/") || strings.HasPrefix(path, module+"/engine/") && path != module+"/engine/spec" {
			t.Errorf("the SDK links %s", path)
		}
	}
	outside.goCommand("build", "-o", "attack")

	user := clustertest.NewUser(t)
	server := clustertest.Serve(t, user)
	user.Run("graph", "generate", "--nodes", "500", "--out", "graph.npz")
	cmd := exec.Command(filepath.Join(outside.dir, "attack"), server.Address, "graph.npz")
	cmd.Dir, cmd.Env = user.Home, []string{credentials.ClientVariable + "=" + user.Token()}
	got, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, got)
	}

	var want strings.Builder
	for _, r := range cliResults(t, user, 10, "attack", "graph.npz", "--largest-component", "--targets", "random:10", "--budget", "3") {
		fmt.Fprintf(&want, "node %s: margin %+.3f -> %+.3f with %v\n", r.Target, r.MarginBefore, r.MarginAfter, r.Flips)
	}
	checkEqual(t, "output", string(got), want.String())
}
