package deploy_test

import (
	"crypto/tls"
	"crypto/x509"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/credentials"
)

// secrets is a folder that make-secrets.sh has filled.
type secrets string

func makeSecrets(t *testing.T, dir string, hosts ...string) secrets {
	t.Helper()
	needs(t, "bash", "openssl")
	output(t, command(t, nil, "./make-secrets.sh", append([]string{dir}, hosts...)...))
	return secrets(dir)
}

// documentedSecrets makes secrets for the hosts that a section of the manual gives.
func documentedSecrets(t *testing.T, heading string) secrets {
	t.Helper()
	_, section, _ := strings.Cut(readFile(t, "../docs/deployment.md"), "\n## "+heading+"\n")
	match := regexp.MustCompile(`(?m)^deploy/make-secrets.sh deploy/secrets (.*)$`).FindStringSubmatch(section)
	if match == nil {
		t.Fatalf("the manual makes no secrets under %q", heading)
	}
	return makeSecrets(t, t.TempDir(), strings.Fields(strings.ReplaceAll(match[1], "'", ""))...)
}

func (s secrets) path(name string) string { return filepath.Join(string(s), name) }

// config returns the member's identity, which is "tls" or "etcd", with trust in the authority.
func (s secrets) config(t *testing.T, member, authority string) *tls.Config {
	t.Helper()
	config, err := credentials.TLSFiles{Cert: s.path(member + ".crt"), Key: s.path(member + ".key"), CA: s.path(authority + ".crt")}.Config()
	check(t, err)
	return config
}

func (s secrets) verify(t *testing.T, member, authority, host string) error {
	t.Helper()
	config := s.config(t, member, authority)
	_, err := config.Certificates[0].Leaf.Verify(x509.VerifyOptions{Roots: config.RootCAs, DNSName: host})
	return err
}

func (s secrets) checkCovers(t *testing.T, host string) {
	t.Helper()
	check(t, s.verify(t, "tls", "ca", host))
	check(t, s.verify(t, "etcd", "etcd-ca", host))
}

func TestSecrets(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new folder")
	s := makeSecrets(t, dir, "*.worker", "node7", "192.0.2.1")
	for _, host := range []string{"localhost", "127.0.0.1", "worker-99.worker", "node7", "192.0.2.1"} {
		s.checkCovers(t, host)
	}
	if s.verify(t, "tls", "ca", "node8") == nil {
		t.Error("the certificate covers a host that was not given")
	}
	if s.verify(t, "tls", "etcd-ca", "localhost") == nil {
		t.Error("etcd trusts the cluster's authority")
	}
	info, err := os.Stat(dir)
	check(t, err)
	if info.Mode().Perm() != 0o700 {
		t.Errorf("the folder has mode %v", info.Mode())
	}
	// Servers insist on this only beyond loopback, so no run here would show it.
	token, workerToken := readFile(t, dir, "token"), readFile(t, dir, "worker-token")
	if token == workerToken || min(len(token), len(workerToken)) < 32 {
		t.Error("the tokens are equal or short")
	}

	makeSecrets(t, dir, "node8").checkCovers(t, "node8")
	if readFile(t, dir, "token") != token {
		t.Error("a second run changed the token")
	}
}
