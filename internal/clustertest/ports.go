package clustertest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"syscall"
	"testing"
)

// ReserveAddress returns a loopback address that stays the test's own even while nothing listens on
// it, so that a killed server can come back to it and no stranger answers in the meantime.
//
// The port lies below the range that the system hands out. A UDP socket with the same number keeps
// other tests, in any process, from choosing it.
func ReserveAddress(tb testing.TB) string {
	tb.Helper()
	const lowest, count, tries = 12000, 20000, 1000
	// A child that is forked now would hold the trial listener open.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for range tries {
		address := fmt.Sprintf("127.0.0.1:%d", lowest+rand.N(count))
		claim, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		if trial, err := net.Listen("tcp", address); err == nil && trial.Close() == nil {
			tb.Cleanup(func() { _ = claim.Close() })
			return address
		}
		_ = claim.Close()
	}
	tb.Fatal("found no free port")
	return ""
}
