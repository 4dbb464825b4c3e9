package deploy_test

import (
	"os/exec"
	"path"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A composeProject is the part of "docker-compose config" that says what runs.
type composeProject struct {
	Services map[string]struct {
		Image            string
		Command          []string
		Environment      map[string]string
		Secrets, Volumes []struct{ Source, Target string }
		Ports            []struct{ Target int }
		StopGracePeriod  string `json:"stop_grace_period"`
	}
	Secrets map[string]struct{ File string }
}

func composeConfig(t *testing.T, file string, env ...string) *exec.Cmd {
	t.Helper()
	cmd := command(t, env, "docker-compose", "--file", "-", "config", "--format", "json")
	cmd.Stdin = strings.NewReader(file)
	return cmd
}

func (p composeProject) containers(t *testing.T) (containers []container) {
	t.Helper()
	disks := volumes(t.TempDir())
	for name, service := range p.Services {
		c := container{host: name, image: service.Image, args: service.Command, mounts: map[string]string{}}
		for variable, value := range service.Environment {
			c.env = append(c.env, variable+"="+value)
		}
		for _, secret := range service.Secrets {
			c.mounts[path.Join("/run/secrets", secret.Source)] = p.Secrets[secret.Source].File
		}
		for _, volume := range service.Volumes {
			c.mounts[volume.Target] = disks.folder(t, volume.Source)
		}
		containers = append(containers, c)
	}
	return containers
}

func TestCompose(t *testing.T) {
	needs(t, "docker-compose")
	s, file := documentedSecrets(t, "Compose"), readFile(t, "compose.yaml")
	project := decode[composeProject](t, output(t, composeConfig(t, file, "SECRETS="+string(s))))
	checkRefused(t, composeConfig(t, strings.Replace(file, "read_only:", "readonly:", 1)), "readonly")

	n := startNetwork(t, s, project.containers(t))
	published := project.Services["coordinator"].Ports[0].Target
	n.checkRunsAJob(n.address("coordinator", strconv.Itoa(published)), 1, 2)
	checkEtcdWantsACertificate(t, s, n.address("etcd", "2379"))

	for name, service := range project.Services {
		if name != "etcd" {
			checkOutlastsGrace(t, name, service.StopGracePeriod, service.Environment["GRAPHSIEGE_GRACE"])
		}
	}
}

func checkOutlastsGrace(t *testing.T, name, killAfter, grace string) {
	t.Helper()
	allowed, err := time.ParseDuration(killAfter)
	check(t, err)
	wanted, err := time.ParseDuration(grace)
	check(t, err)
	if allowed <= wanted {
		t.Errorf("%s is killed after %v, within its grace of %v", name, allowed, wanted)
	}
}
