package daemon

import (
	"errors"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/credentials"
)

// These tests call only the checks, which open no socket.

// checkRefusal expects no error if the reason is empty.
func checkRefusal(t *testing.T, err error, reason string) {
	t.Helper()
	if reason == "" && err != nil || reason != "" && (!errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), reason)) {
		t.Errorf("got %v, want the refusal %q", err, reason)
	}
}

func TestListeningBeyondLoopback(t *testing.T) {
	const loopback, wildcard, long, other = "127.0.0.1:1", ":1", "0123456789abcdef", "fedcba9876543210"
	tls := clustertest.NewIdentity(t)
	coordinator, worker, standalone := role{clients: true, workers: true}, role{workers: true}, role{clients: true}
	for name, c := range map[string]struct {
		server                   Server
		role                     role
		clientToken, workerToken string
		refusal                  string
	}{
		"loopback needs nothing": {Server{Listen: loopback}, coordinator, "", "", ""},
		"no TLS":                 {Server{Listen: wildcard}, coordinator, long, other, "without TLS"},
		"no TLS on a name":       {Server{Listen: "localhost.invalid:1"}, worker, long, other, "without TLS"},
		"no TLS for metrics":     {Server{Listen: loopback, MetricsListen: wildcard}, standalone, long, "", "without TLS"},
		"no token":               {Server{Listen: wildcard, TLS: tls}, standalone, "", "", credentials.ClientVariable},
		"short token":            {Server{Listen: wildcard, TLS: tls}, standalone, long[1:], "", credentials.ClientVariable},
		"no workers' token":      {Server{Listen: wildcard, TLS: tls}, worker, long, "", credentials.WorkerVariable},
		"one token for both":     {Server{Listen: wildcard, TLS: tls}, coordinator, long, long, "must differ"},
		"mutual TLS without any": {Server{Listen: loopback, MutualTLS: true}, coordinator, long, other, "--mutual-tls needs"},
		"protected coordinator":  {Server{Listen: wildcard, TLS: tls}, coordinator, long, other, ""},
		"protected worker":       {Server{Listen: wildcard, TLS: tls}, worker, "", other, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("HOME", t.TempDir())
			t.Setenv("XDG_CONFIG_HOME", "")
			t.Setenv(credentials.ClientVariable, c.clientToken)
			t.Setenv(credentials.WorkerVariable, c.workerToken)
			_, err := c.server.secure(c.role)
			checkRefusal(t, err, c.refusal)
		})
	}
}

func TestRemoteEtcdMustBeProtected(t *testing.T) {
	identity := credentials.TLSFiles{Cert: "cert.pem", Key: "key.pem"}
	for name, c := range map[string]struct {
		etcd    Etcd
		refusal string
	}{
		"loopback":              {Etcd{URLs: []string{"127.0.0.1:1", "http://[::1]:1"}}, ""},
		"plain":                 {Etcd{URLs: []string{"http://etcd.invalid:1"}}, "unprotected"},
		"plain after loopback":  {Etcd{URLs: []string{"127.0.0.1:1", "etcd.invalid:1"}}, "unprotected"},
		"no client certificate": {Etcd{URLs: []string{"https://etcd.invalid:1"}, TLS: credentials.TLSFiles{CA: "ca.pem"}}, "unprotected"},
		"certificate unused":    {Etcd{URLs: []string{"http://etcd.invalid:1"}, TLS: identity}, "must be https"},
		"protected":             {Etcd{URLs: []string{"etcd.invalid:1"}, TLS: identity}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := c.etcd.endpoints()
			checkRefusal(t, err, c.refusal)
		})
	}
}
