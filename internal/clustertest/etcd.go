package clustertest

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"

	"github.com/graphsiege/graphsiege/internal/credentials"
	"github.com/graphsiege/graphsiege/internal/wire"
)

var etcdBinary = builder("etcd", "go.etcd.io/etcd/server/v3")

// Etcd is a cluster of real etcd processes, with etcd's default timing.
type Etcd struct {
	Members []*Process
	URLs    []string
	Client  *clientv3.Client
	tb      testing.TB
}

// StartEtcd returns once the members have a leader. If certificates are given, it speaks TLS and
// demands a certificate from every client.
func StartEtcd(tb testing.TB, members int, certificates credentials.TLSFiles) *Etcd {
	tb.Helper()
	e := &Etcd{tb: tb}
	scheme, tlsArgs := "http://", []string(nil)
	if certificates.Cert != "" {
		scheme = "https://"
		tlsArgs = []string{"--cert-file", certificates.Cert, "--key-file", certificates.Key, "--trusted-ca-file", certificates.CA, "--client-cert-auth"}
	}
	peers := make([]string, members)
	for i := range peers {
		peers[i] = fmt.Sprintf("etcd-%d=http://%s", i+1, ReserveAddress(tb))
	}
	for _, peer := range peers {
		name, peerURL, _ := strings.Cut(peer, "=")
		p := &Process{Name: name, Address: ReserveAddress(tb), Dir: tb.TempDir()}
		url := scheme + p.Address
		cmd := exec.Command(etcdBinary(tb), append([]string{
			"--name", name, "--data-dir", p.Dir, "--log-level", "error", "--enable-grpc-gateway=false",
			"--listen-client-urls", url, "--advertise-client-urls", url,
			"--listen-peer-urls", peerURL, "--initial-advertise-peer-urls", peerURL,
			"--initial-cluster", strings.Join(peers, ","),
		}, tlsArgs...)...)
		cmd.Env = []string{} // no ETCD_ variable of the real user
		e.Members, e.URLs = append(e.Members, launch(tb, p, cmd)), append(e.URLs, url)
	}
	for _, p := range e.Members {
		p.awaitListening()
	}

	tlsConfig, err := certificates.Config()
	if err != nil {
		tb.Fatal(err)
	}
	e.Client, err = clientv3.New(clientv3.Config{Endpoints: e.URLs, TLS: tlsConfig, Logger: zap.NewNop(), DialOptions: []grpc.DialOption{wire.QuickReconnect()}})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = e.Client.Close() })
	e.Leader()
	return e
}

// Leader waits for a member that says it leads.
func (e *Etcd) Leader() (leader *Process) {
	e.tb.Helper()
	Await(e.tb, "a leader of etcd", func() bool {
		for i, p := range e.Members {
			if p.Running() && e.leads(e.URLs[i]) {
				leader = p
				return true
			}
		}
		return false
	})
	return leader
}

func (e *Etcd) leads(url string) bool {
	ctx, cancel := context.WithTimeout(e.tb.Context(), 2*time.Second)
	defer cancel()
	status, err := e.Client.Status(ctx, url)
	return err == nil && status.Leader == status.Header.MemberId
}
