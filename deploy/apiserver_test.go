package deploy_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/credentials"
)

// An apiServer is a real kube-apiserver. It has no controllers and no nodes, so no pod ever runs.
type apiServer struct {
	t     *testing.T
	flags []string // with which kubectl reaches it
}

func startAPIServer(t *testing.T) apiServer {
	t.Helper()
	needs(t, "kube-apiserver", "kubectl")
	const token = "administrator"
	s, address := makeSecrets(t, t.TempDir()), clustertest.ReserveAddress(t)
	host, port, _ := net.SplitHostPort(address)
	users := filepath.Join(t.TempDir(), "users.csv")
	check(t, os.WriteFile(users, []byte(token+",admin,1,system:masters\n"), 0o600))

	running := startServer(t, command(t, nil, "kube-apiserver",
		"--etcd-servers", clustertest.StartEtcd(t, 1, credentials.TLSFiles{}).URLs[0],
		"--bind-address", host, "--secure-port", port,
		"--advertise-address", host, "--endpoint-reconciler-type=none", // only without endpoints may it be loopback
		"--tls-cert-file", s.path("tls.crt"), "--tls-private-key-file", s.path("tls.key"),
		"--token-auth-file", users, "--authorization-mode=RBAC",
		"--service-account-issuer=https://"+address,
		"--service-account-key-file", s.path("tls.key"), "--service-account-signing-key-file", s.path("tls.key"),
		"--service-cluster-ip-range=10.0.0.0/24"))
	api := apiServer{t, []string{
		"--server", "https://" + address, "--certificate-authority", s.path("ca.crt"), "--token", token,
		"--cache-dir", t.TempDir(), "--namespace", "graphsiege", "--warnings-as-errors",
	}}
	await(t, "kube-apiserver to be ready", func() bool { return answers(s.config(t, "tls", "ca"), "https://"+address+"/readyz") }, running)
	return api
}

func (a apiServer) kubectl(args ...string) *exec.Cmd {
	a.t.Helper()
	return command(a.t, nil, "kubectl", append(args, a.flags...)...)
}

func (a apiServer) apply(manifests string, flags ...string) *exec.Cmd {
	a.t.Helper()
	cmd := a.kubectl(append([]string{"apply", "--server-side", "--validate=strict", "--filename=-"}, flags...)...)
	cmd.Stdin = strings.NewReader(manifests)
	return cmd
}

// list returns the objects of a kind, as the server holds them.
func list[T any](a apiServer, kind string) []T {
	a.t.Helper()
	return decode[struct{ Items []T }](a.t, output(a.t, a.kubectl("get", kind, "--output=json"))).Items
}
