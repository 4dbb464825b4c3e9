package faults

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/client"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/credentials"
)

// askStatus calls a server with a valid token.
func askStatus(t *testing.T, address, token string, files credentials.TLSFiles) error {
	t.Helper()
	config, err := files.Config()
	check(t, err)
	_, err = clustertest.NewClient(t, client.Config{Addresses: []string{address}, Token: token, TLS: config}).Status(t.Context())
	return err
}

// checkRefused needs a server that answers some other client.
func checkRefused(t *testing.T, address, token string, clients map[string]credentials.TLSFiles) {
	t.Helper()
	for name, files := range clients {
		if err := askStatus(t, address, token, files); !errors.Is(err, client.ErrUnavailable) {
			t.Errorf("a client with %s got %v, want no connection", name, err)
		}
	}
}

func TestTLS(t *testing.T) {
	parallelUnlessShort(t)
	own, foreign := clustertest.NewIdentity(t), clustertest.NewIdentity(t)
	user := clustertest.NewUser(t)
	p := clustertest.Serve(t, user, "--tls-cert", own.Cert, "--tls-key", own.Key)
	brief.checkOutput(t, user.Run(brief.command(user, "--server", p.Address, "--tls-ca", own.CA)...))
	checkRefused(t, p.Address, user.Token(), map[string]credentials.TLSFiles{"no TLS": {}, "another authority": {CA: foreign.CA}})
	if err := askStatus(t, p.Address, "wrong", credentials.TLSFiles{CA: own.CA}); !errors.Is(err, client.ErrUnauthenticated) {
		t.Errorf("a wrong token over TLS got %v", err)
	}
}

func TestMutualTLS(t *testing.T) {
	parallelUnlessShort(t)
	own, foreign := clustertest.NewIdentity(t), clustertest.NewIdentity(t)
	c := clustertest.Start(t, clustertest.Options{Workers: 1, MutualTLS: own})
	brief.checkOutput(t, c.User.Run(brief.command(c.User, append(clustertest.TLSArgs("tls", own), "--server", c.Addresses())...)...))

	for _, p := range slices.Concat(c.Coordinators, c.Workers) {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			checkRefused(t, p.Address, c.ClientToken, map[string]credentials.TLSFiles{
				"no certificate":        {CA: own.CA},
				"a foreign certificate": {CA: own.CA, Cert: foreign.Cert, Key: foreign.Key},
			})
		})
	}
	t.Run("etcd", func(t *testing.T) {
		t.Parallel()
		user := clustertest.NewUser(t)
		worker := user.Launch("worker", "--data-dir", t.TempDir(), "--etcd", c.Etcd.URLs[0], "--etcd-ca", own.CA)
		if code := worker.Wait(); code != 1 || !strings.Contains(worker.Log(), "check the URLs and certificates") {
			t.Errorf("a worker without a certificate for etcd exited with code %d", code)
		}
	})
}
