package clustertest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/graphsiege/graphsiege/internal/credentials"
)

// NewIdentity returns a certificate for 127.0.0.1, good for servers and clients, and signed by an
// authority that signs no other.
func NewIdentity(tb testing.TB) credentials.TLSFiles {
	tb.Helper()
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	authority := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test authority"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	identity := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test identity"}, NotBefore: from, NotAfter: until,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	dir := tb.TempDir()
	// saver returns a function that takes the results of an encoder, and returns the file's path.
	saver := func(name, kind string) func([]byte, error) string {
		return func(der []byte, err error) string {
			path := filepath.Join(dir, name)
			if err == nil {
				err = os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600)
			}
			if err != nil {
				tb.Fatal(err)
			}
			return path
		}
	}
	signer, key := newKey(tb), newKey(tb)
	return credentials.TLSFiles{
		CA:   saver("ca.pem", "CERTIFICATE")(x509.CreateCertificate(rand.Reader, authority, authority, signer.Public(), signer)),
		Cert: saver("cert.pem", "CERTIFICATE")(x509.CreateCertificate(rand.Reader, identity, authority, key.Public(), signer)),
		Key:  saver("key.pem", "PRIVATE KEY")(x509.MarshalPKCS8PrivateKey(key)),
	}
}

func newKey(tb testing.TB) *ecdsa.PrivateKey {
	tb.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		tb.Fatal(err)
	}
	return key
}
