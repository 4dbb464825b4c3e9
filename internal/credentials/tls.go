package credentials

import (
	"crypto/tls"
	"crypto/x509"
	"os"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// TLSFiles names PEM files. Any may be empty.
type TLSFiles struct {
	// Cert and Key are this process's identity, which it shows as a server and as a client.
	Cert, Key string
	// CA signs the certificates of its peers. Without it, the system's authorities do.
	CA string
}

// Config returns the configuration for either side of a connection, or nil if no file is named.
func (f TLSFiles) Config() (*tls.Config, error) {
	if f == (TLSFiles{}) {
		return nil, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if (f.Cert == "") != (f.Key == "") {
		return nil, spec.Invalidf("a TLS certificate and its key must be given together")
	}
	if f.Cert != "" {
		identity, err := tls.LoadX509KeyPair(f.Cert, f.Key)
		if err != nil {
			return nil, spec.Invalidf("loading the certificate %s and the key %s: %w", f.Cert, f.Key, err)
		}
		config.Certificates = []tls.Certificate{identity}
	}
	if f.CA != "" {
		pem, err := os.ReadFile(f.CA)
		if err != nil {
			return nil, spec.Invalidf("%w", err)
		}
		authorities := x509.NewCertPool()
		if !authorities.AppendCertsFromPEM(pem) {
			return nil, spec.Invalidf("%s holds no PEM certificate", f.CA)
		}
		config.RootCAs, config.ClientCAs = authorities, authorities
	}
	return config, nil
}
