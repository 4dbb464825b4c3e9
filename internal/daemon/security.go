package daemon

import (
	"cmp"
	"crypto/tls"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/credentials"
	"github.com/graphsiege/graphsiege/internal/rpcserver"
	"github.com/graphsiege/graphsiege/internal/wire"
)

// minTokenLength applies beyond loopback, where anyone may guess.
const minTokenLength = 16

// A role says which tokens a server takes.
type role struct{ clients, workers bool }

// security is what a server shows to its peers and asks of them.
type security struct {
	tokens rpcserver.Tokens
	server *tls.Config // nil on plain loopback
	dialer wire.Dialer
}

// exposed returns the first address that other machines can reach, or "".
func (s Server) exposed() string {
	for _, address := range []string{s.Listen, s.MetricsListen} {
		if address != "" && !wire.IsLoopback(address) {
			return address
		}
	}
	return ""
}

// secure refuses every set-up in which a token or a graph could cross a network in the clear.
func (s Server) secure(r role) (out security, err error) {
	if out.dialer.TLS, err = s.TLS.Config(); err != nil {
		return out, err
	}
	switch exposed := s.exposed(); {
	case exposed != "" && s.TLS.Cert == "":
		return out, spec.Invalidf("refusing to listen on %s without TLS: give --tls-cert and --tls-key, or listen on 127.0.0.1", exposed)
	case s.MutualTLS && (s.TLS.Cert == "" || s.TLS.CA == ""):
		return out, spec.Invalidf("--mutual-tls needs --tls-cert, --tls-key and --tls-ca")
	case s.TLS.CA != "" && s.TLS.Cert == "":
		return out, spec.Invalidf("--tls-ca needs --tls-cert and --tls-key on a server")
	case s.TLS.Cert != "":
		if out.server = out.dialer.TLS.Clone(); s.MutualTLS {
			out.server.ClientAuth = tls.RequireAndVerifyClientCert
		}
	}
	out.tokens, err = s.tokens(r)
	out.dialer.Token = out.tokens.Worker
	return out, err
}

func (s Server) tokens(r role) (rpcserver.Tokens, error) {
	var t rpcserver.Tokens
	client, clientErr := credentials.SuppliedToken(s.TokenFile, credentials.ClientVariable)
	worker, err := credentials.SuppliedToken(s.WorkerTokenFile, credentials.WorkerVariable)
	if err := cmp.Or(clientErr, err); err != nil {
		return t, err
	}
	short := func(variable string) error {
		return spec.Invalidf("listening on %s needs a token of at least %d characters in %s", s.exposed(), minTokenLength, variable)
	}
	switch {
	case s.exposed() == "":
		if client == "" && (r.clients || worker == "") {
			client, err = credentials.MakeLocalToken()
		}
		worker = cmp.Or(worker, client)
	case r.clients && len(client) < minTokenLength:
		err = short(credentials.ClientVariable)
	case r.workers && len(worker) < minTokenLength:
		err = short(credentials.WorkerVariable)
	case r.clients && r.workers && client == worker:
		err = spec.Invalidf("%s and %s must differ, or any client could pose as a coordinator", credentials.ClientVariable, credentials.WorkerVariable)
	}
	if r.clients {
		t.Client = client
	}
	if r.workers {
		t.Worker = worker
	}
	return t, err
}
