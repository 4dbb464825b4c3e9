package deploy_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

// A server is a process and its children, which live no longer than their test.
type server struct {
	t       *testing.T
	cmd     *exec.Cmd
	logPath string
	exited  chan struct{}
}

func startServer(t *testing.T, cmd *exec.Cmd) *server {
	t.Helper()
	s := &server{t: t, cmd: cmd, logPath: filepath.Join(t.TempDir(), "log"), exited: make(chan struct{})}
	log, err := os.Create(s.logPath)
	check(t, err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, ownProcessGroup()
	check(t, cmd.Start())
	go func() {
		defer close(s.exited)
		_ = cmd.Wait() // wait reports the exit code
	}()
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails only if all have exited
		<-s.exited
		if t.Failed() {
			const shownBytes = 2 << 10
			log := s.log()
			t.Logf("the log of %v ends:\n%s", cmd, log[max(len(log)-shownBytes, 0):])
		}
	})
	return s
}

func (s *server) log() string { return readFile(s.t, s.logPath) }

func (s *server) running() bool {
	select {
	case <-s.exited:
		return false
	default:
		return true
	}
}

// wait returns the exit code.
func (s *server) wait() int {
	s.t.Helper()
	clustertest.Await(s.t, s.cmd.Path+" to exit", func() bool { return !s.running() })
	return s.cmd.ProcessState.ExitCode()
}

// await is [clustertest.Await] for a condition that has no hope once one of the servers has exited.
func await(t *testing.T, what string, holds func() bool, servers ...*server) {
	t.Helper()
	clustertest.Await(t, what, func() bool {
		for _, s := range servers {
			if !s.running() {
				t.Fatalf("%v has exited: %v", s.cmd, s.cmd.ProcessState)
			}
		}
		return holds()
	})
}

// programs returns a folder that holds graphsiege and etcd.
func programs(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	etcd := strings.TrimSpace(output(t, exec.Command("go", "tool", "-n", "go.etcd.io/etcd/server/v3")))
	check(t, os.Symlink(etcd, filepath.Join(dir, "etcd")))
	check(t, os.Symlink(clustertest.Binary(t), filepath.Join(dir, "graphsiege")))
	return dir
}
