package clustertest

import (
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// HangTimeout tells a hang from a busy machine. It is no measure of speed.
const HangTimeout = 3 * time.Minute

// Await returns once the condition holds, and fails the test if it never does.
func Await(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for start := time.Now(); !holds(); time.Sleep(min(time.Millisecond+time.Since(start)/8, 25*time.Millisecond)) {
		if time.Since(start) > HangTimeout {
			tb.Fatalf("gave up waiting for %s", what)
		}
	}
}

// A Process is a program that lives no longer than its test. The end of its log is shown if the
// test fails. Call its methods from the test's goroutine.
type Process struct {
	Name    string
	Address string
	// MetricsAddress is empty if the process serves no metrics.
	MetricsAddress string
	// Dir is its data directory, if it has one.
	Dir string

	tb      testing.TB
	recipe  *exec.Cmd // never run itself
	streams string    // the directory of the files "stdout" and "stderr"
	cmd     *exec.Cmd
	exited  chan struct{}
}

// Launch runs graphsiege as the user, and does not wait for it.
func (u *User) Launch(args ...string) *Process {
	u.tb.Helper()
	return launch(u.tb, &Process{Name: "graphsiege " + args[0]}, u.Command(args...))
}

func launch(tb testing.TB, p *Process, cmd *exec.Cmd) *Process {
	tb.Helper()
	p.tb, p.recipe, p.streams = tb, cmd, tb.TempDir()
	p.start()
	tb.Cleanup(func() {
		p.Kill()
		log := p.Log()
		if strings.Contains(log, "WARNING: DATA RACE") {
			tb.Errorf("%s has a data race", p.Name)
		}
		if tb.Failed() {
			const shownBytes = 8 << 10
			tb.Logf("the log of %s ends:\n%s", strings.TrimSpace(p.Name+" "+p.Address), log[max(len(log)-shownBytes, 0):])
		}
	})
	return p
}

func (p *Process) start() {
	p.tb.Helper()
	stdout, stderr := p.appendTo("stdout"), p.appendTo("stderr")
	defer stdout.Close()
	defer stderr.Close()
	cmd := exec.Command(p.recipe.Path, p.recipe.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = p.recipe.Dir, p.recipe.Env, stdout, stderr, dieWithParent()
	if err := cmd.Start(); err != nil {
		p.tb.Fatal(err)
	}
	exited := make(chan struct{})
	p.cmd, p.exited = cmd, exited
	go func() {
		defer close(exited)
		_ = cmd.Wait() // Wait reports the exit code
	}()
}

func (p *Process) appendTo(stream string) *os.File {
	p.tb.Helper()
	f, err := os.OpenFile(filepath.Join(p.streams, stream), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		p.tb.Fatal(err)
	}
	return f
}

func (p *Process) awaitListening() {
	p.tb.Helper()
	Await(p.tb, p.Name+" to listen", func() bool {
		p.mustRun()
		return accepts(p.Address)
	})
}

// accepts tells a server that answers from one that has only opened its port. Whatever its
// protocol, it hangs up on a client that has nothing to say.
func accepts(address string) bool {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return false
	}
	defer conn.Close()
	if errors.Join(conn.(*net.TCPConn).CloseWrite(), conn.SetDeadline(time.Now().Add(time.Second))) != nil {
		return false
	}
	_, err = io.Copy(io.Discard, conn)
	return err == nil
}

func (p *Process) mustRun() {
	p.tb.Helper()
	if !p.Running() {
		p.tb.Fatalf("%s has ended: %v", p.Name, p.cmd.ProcessState)
	}
}

// Pid returns the id of the latest start.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Running reports whether the process has yet to exit.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Log returns the standard error of all the starts so far.
func (p *Process) Log() string { return p.read("stderr") }

// Output returns the standard output of all the starts so far.
func (p *Process) Output() string { return p.read("stdout") }

func (p *Process) read(stream string) string {
	p.tb.Helper()
	text, err := os.ReadFile(filepath.Join(p.streams, stream))
	if err != nil {
		p.tb.Fatal(err)
	}
	return string(text)
}

// AwaitLog returns once the log holds the text.
func (p *Process) AwaitLog(text string) {
	p.tb.Helper()
	Await(p.tb, p.Name+" to log "+text, func() bool { return strings.Contains(p.Log(), text) })
}

// Signal sends a signal to a process that must be running.
func (p *Process) Signal(signal syscall.Signal) {
	p.tb.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.tb.Fatalf("signalling %s: %v", p.Name, err)
	}
}

// Wait returns the exit code, which is -1 after a fatal signal.
func (p *Process) Wait() int {
	p.tb.Helper()
	select {
	case <-p.exited:
	case <-time.After(HangTimeout):
		p.tb.Fatalf("%s does not exit", p.Name)
	}
	return p.cmd.ProcessState.ExitCode()
}

// Kill ends the process with SIGKILL, if it is running, and waits for it.
func (p *Process) Kill() {
	p.tb.Helper()
	_ = p.cmd.Process.Kill() // fails only if it has exited
	p.Wait()
}

// Pause stops the process with SIGSTOP. Its connections stay open.
func (p *Process) Pause() {
	p.tb.Helper()
	p.Signal(syscall.SIGSTOP)
}

// Wake undoes [Process.Pause].
func (p *Process) Wake() {
	p.tb.Helper()
	p.Signal(syscall.SIGCONT)
}

// Terminate sends SIGTERM, and fails the test unless the process then exits in good order.
func (p *Process) Terminate() {
	p.tb.Helper()
	p.Signal(syscall.SIGTERM)
	if code := p.Wait(); code != 0 {
		p.tb.Fatalf("%s exited with code %d after SIGTERM", p.Name, code)
	}
}

// Restart kills the process if it is running, starts it with the same arguments, and returns once
// it answers.
func (p *Process) Restart() {
	p.tb.Helper()
	p.Kill()
	p.start()
	p.awaitListening()
}
