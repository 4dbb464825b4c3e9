package faults

import (
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

// sockets returns the inodes of the sockets that a process has open. It must have etcd open too,
// or the look came too early or too late to prove anything.
func sockets(t *testing.T, p *clustertest.Process) (inodes []string) {
	t.Helper()
	descriptors, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.Pid()))
	check(t, err)
	runsEtcd := false
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor) // it may have been closed since
		if inode, isSocket := strings.CutPrefix(target, "socket:"); isSocket {
			inodes = append(inodes, strings.Trim(inode, "[]"))
		}
		runsEtcd = runsEtcd || strings.HasSuffix(target, "/member/snap/db")
	}
	if !runsEtcd {
		t.Fatalf("%s is not running etcd", p.Name)
	}
	return inodes
}

func TestEmbeddedRunOpensNoSocket(t *testing.T) {
	parallelUnlessShort(t)
	user := clustertest.NewUser(t)
	run := user.Launch(byTargets.command(user, "--workers=1")...)
	run.AwaitLog("Surrogate:")
	if open := sockets(t, run); len(open) > 0 {
		t.Errorf("the run has %d sockets", len(open))
	}
}

func TestServeOpensOnlyItsOwnPort(t *testing.T) {
	t.Parallel()
	s, p := serve(t)
	s.attack(t, brief).finish()

	const localColumn, inodeColumn = 1, 9
	port := fmt.Sprintf(":%04X", netip.MustParseAddrPort(p.Address).Port())
	// A connection can close between the two readings. Any other socket stays.
	clustertest.Await(t, "serve to have no socket but on "+p.Address, func() bool {
		open := sockets(t, p)
		count := len(open)
		for line := range strings.Lines(readProc(t, p, "net/tcp")) {
			if fields := strings.Fields(line); strings.HasSuffix(fields[localColumn], port) {
				open = slices.DeleteFunc(open, func(inode string) bool { return inode == fields[inodeColumn] })
			}
		}
		return count > 0 && len(open) == 0
	})
}
