// Package clustertest runs the real programs for tests: graphsiege itself, and what it talks to.
package clustertest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

// binDir holds the programs that this test process has built.
var binDir string

// Main is the TestMain of a package that uses this one.
func Main(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "graphsiege-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir) //nolint:errcheck // only temporary files are left
	m.Run()
}

// builder returns a function that builds a Go program on first use, and returns its path.
func builder(name, pkg string, flags ...string) func(testing.TB) string {
	build := sync.OnceValues(func() (string, error) {
		if binDir == "" {
			return "", errors.New("TestMain must call clustertest.Main")
		}
		path := filepath.Join(binDir, name)
		cmd := exec.Command("go", slices.Concat([]string{"build", "-o", path}, flags, []string{pkg})...)
		cmd.Dir = sharedtest.Root()
		if output, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
		}
		return path, nil
	})
	return func(tb testing.TB) string {
		tb.Helper()
		path, err := build()
		if err != nil {
			tb.Fatal(err)
		}
		return path
	}
}

// Binary returns the path of graphsiege, built with the race detector if the tests are.
var Binary = builder("graphsiege", "./cmd/graphsiege", fmt.Sprint("-race=", underRaceDetector()))

func underRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// A User runs graphsiege with a home directory of its own, and none of the real user's settings.
type User struct {
	Home string
	// Env is added to the environment.
	Env []string
	tb  testing.TB
}

// NewUser returns a user whose home goes with the test.
func NewUser(tb testing.TB, env ...string) *User {
	tb.Helper()
	return &User{Home: tb.TempDir(), Env: env, tb: tb}
}

// Command returns graphsiege with the arguments, to run in the user's home.
func (u *User) Command(args ...string) *exec.Cmd {
	u.tb.Helper()
	cmd := exec.Command(Binary(u.tb), args...)
	cmd.Dir = u.Home
	cmd.Env = append([]string{
		"HOME=" + u.Home,
		"PATH=" + os.Getenv("PATH"),
		"GORACE=halt_on_error=1 atexit_sleep_ms=0",
		"AWS_EC2_METADATA_DISABLED=true",
	}, u.Env...)
	return cmd
}

// An Outcome is how a command ended.
type Outcome struct {
	Stdout, Stderr string
	Code           int
}

// Try runs graphsiege to its end.
func (u *User) Try(args ...string) Outcome {
	u.tb.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		u.tb.Fatal(err)
	}
	return Outcome{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Run is [User.Try] for a command that must succeed. It returns the standard output.
func (u *User) Run(args ...string) string {
	u.tb.Helper()
	outcome := u.Try(args...)
	if outcome.Code != 0 {
		u.tb.Fatalf("graphsiege %s: exit code %d\n%s", strings.Join(args, " "), outcome.Code, outcome.Stderr)
	}
	return outcome.Stdout
}
