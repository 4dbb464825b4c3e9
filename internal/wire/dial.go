package wire

import (
	"context"
	"crypto/tls"
	"net"
	"net/netip"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	"github.com/graphsiege/graphsiege/engine/spec"
)

const (
	// MaxMessageBytes bounds any one message. The largest are specs that list millions of targets.
	MaxMessageBytes = 128 << 20
	// WindowBytes lets a few chunks be in flight. Setting it also turns off gRPC's probing pings,
	// which would double the packets of every small call.
	WindowBytes = 4 * ChunkBytes
	// PingInterval is how often a quiet connection is tested. gRPC allows no less.
	PingInterval = 10 * time.Second
	// PingTimeout is how long the answer may take.
	PingTimeout = 5 * time.Second
)

// A Dialer connects to coordinators and workers.
type Dialer struct {
	Token string
	// TLS, if set, is used for every address. Otherwise loopback is plain, and any other address
	// must present a certificate that the system trusts: the token never crosses a network in the clear.
	TLS *tls.Config
	// Connect, if set, replaces TCP.
	Connect func(ctx context.Context, address string) (net.Conn, error)
}

// Dial returns a connection to host:port, which is made on first use and remade when lost.
func (d Dialer) Dial(address string) (*grpc.ClientConn, error) {
	if err := CheckAddress(address); err != nil {
		return nil, err
	}
	transport := credentials.NewTLS(d.TLS)
	if d.TLS == nil && IsLoopback(address) {
		transport = insecure.NewCredentials()
	}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithPerRPCCredentials(bearer(d.Token)),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(MaxMessageBytes), grpc.MaxCallSendMsgSize(MaxMessageBytes)),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: PingInterval, Timeout: PingTimeout}),
		QuickReconnect(),
		grpc.WithStaticStreamWindowSize(WindowBytes),
		grpc.WithStaticConnWindowSize(4 * WindowBytes),
	}
	if d.Connect != nil {
		options = append(options, grpc.WithContextDialer(d.Connect))
	}
	// With passthrough, each new connection looks the host up afresh, and so follows a moved pod.
	return grpc.NewClient("passthrough:///"+address, options...)
}

// QuickReconnect retries a lost peer every second. By default the pause grows to two minutes.
func QuickReconnect() grpc.DialOption {
	return grpc.WithConnectParams(grpc.ConnectParams{
		Backoff:           backoff.Config{BaseDelay: 100 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second},
		MinConnectTimeout: PingTimeout,
	})
}

// CheckAddress refuses what is not host:port.
func CheckAddress(address string) error {
	if _, port, err := net.SplitHostPort(address); err != nil || port == "" || strings.Contains(address, "/") {
		return spec.Invalidf("%q is not an address of the form host:port", address)
	}
	return nil
}

// IsLoopback reports whether host:port can only be on this machine. It looks up no name.
func IsLoopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

func (bearer) RequireTransportSecurity() bool { return false }
