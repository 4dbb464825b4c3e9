package deploy_test

import (
	"crypto/tls"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

// A container is what Compose or Kubernetes would run.
type container struct {
	host, image string
	args, env   []string
	// mounts maps the container's paths to the test's.
	mounts map[string]string
}

var programOfImage = map[string]string{"graphsiege:local": "graphsiege", "graphsiege-etcd:local": "etcd"}

// A network runs containers as processes. It changes only addresses and paths.
type network struct {
	t          *testing.T
	secrets    secrets
	containers []container
	addresses  map[string]string // from host:port to loopback
	servers    []*server
}

func startNetwork(t *testing.T, s secrets, containers []container) *network {
	t.Helper()
	n, bin := &network{t: t, secrets: s, containers: containers, addresses: map[string]string{}}, programs(t)
	for _, c := range containers {
		program, built := programOfImage[c.image]
		if !built {
			t.Fatalf("%s runs %s, which the manual does not build", c.host, c.image)
		}
		n.servers = append(n.servers, startServer(t, command(t, n.translate(c, c.env), filepath.Join(bin, program), n.translate(c, c.args)...)))
	}
	return n
}

var hostAndPort = regexp.MustCompile(`[\w.-]*:\d+`)

// translate rewrites flags or variables, all of the form NAME=VALUE.
func (n *network) translate(c container, settings []string) (translated []string) {
	n.t.Helper()
	for _, setting := range settings {
		if name, value, _ := strings.Cut(setting, "="); strings.HasPrefix(value, "/") {
			setting = name + "=" + n.mountedPath(c, value)
		} else {
			setting = hostAndPort.ReplaceAllStringFunc(setting, func(address string) string {
				host, port, _ := strings.Cut(address, ":")
				if host == "0.0.0.0" || host == "127.0.0.1" {
					host = c.host
				}
				return n.address(host, port)
			})
		}
		translated = append(translated, setting)
	}
	return translated
}

// address returns the stand-in for a container's port. As peers will see only that, it checks the
// real name against the certificates.
func (n *network) address(host, port string) string {
	n.t.Helper()
	original := net.JoinHostPort(host, port)
	if n.addresses[original] == "" {
		if !slices.ContainsFunc(n.containers, func(c container) bool { return c.host == host }) {
			n.t.Fatalf("no container answers to %s", original)
		}
		n.secrets.checkCovers(n.t, host)
		n.addresses[original] = clustertest.ReserveAddress(n.t)
	}
	return n.addresses[original]
}

func (n *network) mountedPath(c container, path string) string {
	n.t.Helper()
	for mount, source := range c.mounts {
		if rest, below := strings.CutPrefix(path+"/", mount+"/"); below {
			return filepath.Join(source, rest)
		}
	}
	n.t.Fatalf("%s uses %s, which is not mounted", c.host, path)
	return ""
}

// checkRunsAJob connects to a coordinator with no more than the manual gives to clients.
func (n *network) checkRunsAJob(coordinator string, coordinators, workers int) {
	n.t.Helper()
	user := clustertest.NewUser(n.t, "GRAPHSIEGE_SERVER="+coordinator,
		"GRAPHSIEGE_TLS_CA="+n.secrets.path("ca.crt"), "GRAPHSIEGE_TOKEN_FILE="+n.secrets.path("token"))
	j := newJob(n.t)
	awaitMembers(n.t, user, coordinators, workers, n.servers...)
	j.checkOutput(n.t, j.runAs(user))
}

func checkEtcdWantsACertificate(t *testing.T, s secrets, address string) {
	t.Helper()
	// From TLS 1.3 on, a client's handshake ends before the server has judged it.
	config := s.config(t, "etcd", "etcd-ca")
	config.MaxVersion = tls.VersionTLS12
	conn, err := tls.Dial("tcp", address, config)
	check(t, err)
	check(t, conn.Close())

	config.Certificates = nil
	if conn, err := tls.Dial("tcp", address, config); err == nil {
		t.Error("etcd admits a client without a certificate")
		check(t, conn.Close())
	}
}

// volumes hands out a folder for each name.
type volumes string

func (v volumes) folder(t *testing.T, name string) string {
	t.Helper()
	dir := filepath.Join(string(v), name)
	check(t, os.MkdirAll(dir, 0o700))
	return dir
}
