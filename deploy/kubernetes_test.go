package deploy_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

func TestKubernetes(t *testing.T) {
	api, s := startAPIServer(t), documentedSecrets(t, "Kubernetes")
	manifests := output(t, command(t, nil, "kubectl", "kustomize", "kubernetes"))
	output(t, api.apply(manifests))
	output(t, api.kubectl("create", "secret", "generic", "graphsiege", "--from-file", string(s)))

	t.Run("broken manifests are refused", func(t *testing.T) {
		for _, c := range []struct{ right, wrong, reason string }{
			{"replicas: 2", "Replicas: 2", "field not declared"},
			{"replicas: 2", "replicas: -1", "greater than or equal to 0"},
			{"allowPrivilegeEscalation: false", "allowPrivilegeEscalation: true", "PodSecurity"},
		} {
			checkRefused(t, api.apply(strings.Replace(manifests, c.right, c.wrong, 1), "--dry-run=server"), c.reason)
		}
	})

	t.Run("pods run a job", func(t *testing.T) {
		ns := readNamespace(t, api)
		var pods []container
		for _, set := range ns.sets {
			pods = append(pods, ns.pods(set)...)
		}
		n := startNetwork(t, s, pods)
		n.checkRunsAJob(n.address("coordinator-1.coordinator", "7433"), 2, 3)
		checkEtcdWantsACertificate(t, s, n.address("etcd-0.etcd", "2379"))
		checkEtcdWantsACertificate(t, s, n.address("etcd-0.etcd", "2380"))
		s.checkCovers(t, "graphsiege.graphsiege.svc")
		for _, set := range ns.sets {
			checkPodSpec(t, ns, set.Spec.Template.Spec)
			awaitProbes(t, n, ns.pods(set)[0].host, set.Spec.Template.Spec.Containers[0])
		}
	})
}

func checkPodSpec(t *testing.T, ns namespace, pod podSpec) {
	t.Helper()
	c := pod.Containers[0]
	if pod.EnableServiceLinks == nil || *pod.EnableServiceLinks {
		t.Errorf("service links would set flags of %s", c.Image)
	}
	for _, source := range c.EnvFrom {
		grace := lookUp(t, ns.configMaps, source.ConfigMapRef.Name)["GRAPHSIEGE_GRACE"]
		checkOutlastsGrace(t, c.Args[0], fmt.Sprint(pod.TerminationGracePeriodSeconds, "s"), grace)
	}
}

// awaitProbes shows no certificate and no token, like a kubelet.
func awaitProbes(t *testing.T, n *network, host string, c containerSpec) {
	t.Helper()
	anonymous := &tls.Config{RootCAs: n.secrets.config(t, "tls", "ca").RootCAs}
	ports := map[string]string{}
	for _, port := range c.Ports {
		ports[port.Name] = strconv.Itoa(port.ContainerPort)
	}
	for _, p := range []probe{c.ReadinessProbe, c.LivenessProbe} {
		url := strings.ToLower(p.HTTPGet.Scheme) + "://" + n.address(host, ports[p.HTTPGet.Port]) + p.HTTPGet.Path
		await(t, fmt.Sprint(host, " to answer ", p), func() bool { return answers(anonymous, url) }, n.servers...)
	}
}

func answers(config *tls.Config, url string) bool {
	client := http.Client{Timeout: clustertest.HangTimeout, Transport: &http.Transport{TLSClientConfig: config, DisableKeepAlives: true}}
	response, err := client.Get(url)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
