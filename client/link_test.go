package client_test

import (
	"context"
	"net"
	"sync"

	"github.com/graphsiege/graphsiege/client"
)

// A link carries one client's connections. It counts their bytes, in both directions together, and
// cuts them on request.
type link struct {
	mu      sync.Mutex
	carried int
	cuts    []int // the bytes to carry before each coming cut
}

// linkedClient returns a client that has had its first answer, and so is patient.
func (c *cluster) linkedClient() (*client.Client, *link) {
	c.t.Helper()
	l, config := new(link), c.config()
	config.Connect = func(ctx context.Context, address string) (net.Conn, error) {
		conn, err := c.connect(ctx, address)
		if err != nil {
			return nil, err
		}
		return linkedConn{conn, l}, nil
	}
	sdk := c.newClient(config)
	check(c.t, errorOf(sdk.Status(c.t.Context())))
	return sdk, l
}

// cutAfter cuts the connection after the first count of bytes, the next after the second, and so on.
func (l *link) cutAfter(counts ...int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cuts = counts
}

func (l *link) cutsLeft() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.cuts)
}

func (l *link) bytesCarried() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.carried
}

// carry returns how many of the offered bytes get through, and whether a cut follows them.
func (l *link) carry(offered int) (passed int, cut bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	passed = offered
	if len(l.cuts) > 0 {
		passed = min(offered, l.cuts[0])
		l.cuts[0] -= passed
		if cut = passed < offered; cut {
			l.cuts = l.cuts[1:]
		}
	}
	l.carried += passed
	return passed, cut
}

type linkedConn struct {
	net.Conn
	link *link
}

func (c linkedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	n, cut := c.link.carry(n)
	if cut {
		return n, c.sever()
	}
	return n, err
}

func (c linkedConn) Write(p []byte) (int, error) {
	n, cut := c.link.carry(len(p))
	n, err := c.Conn.Write(p[:n])
	if cut {
		return n, c.sever()
	}
	return n, err
}

func (c linkedConn) sever() error {
	_ = c.Close()
	return net.ErrClosed
}
