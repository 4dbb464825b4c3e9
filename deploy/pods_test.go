package deploy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// These types hold the fields of Kubernetes objects that say what runs.
type (
	named struct{ Name string }

	statefulSet struct {
		Metadata named
		Spec     struct {
			ServiceName string
			Replicas    int
			Template    struct {
				Metadata struct{ Labels map[string]string }
				Spec     podSpec
			}
			VolumeClaimTemplates []struct{ Metadata named }
		}
	}
	podSpec struct {
		EnableServiceLinks            *bool
		TerminationGracePeriodSeconds int
		Containers                    []containerSpec
		Volumes                       []volumeSpec
	}
	containerSpec struct {
		Image string
		Args  []string
		Env   []struct {
			Name, Value string
			ValueFrom   struct{ FieldRef struct{ FieldPath string } }
		}
		EnvFrom []struct{ ConfigMapRef named }
		Ports   []struct {
			Name          string
			ContainerPort int
		}
		ReadinessProbe, LivenessProbe probe
		VolumeMounts                  []struct{ Name, MountPath string }
	}
	probe struct {
		HTTPGet struct{ Scheme, Port, Path string }
	}
	volumeSpec struct {
		Name   string
		Secret *struct {
			SecretName string
			Items      []struct{ Key, Path string }
		}
		PersistentVolumeClaim *struct{ ClaimName string }
	}
	service struct {
		Metadata named
		Spec     struct {
			ClusterIP string
			Selector  map[string]string
		}
	}
	// A dictionary is a ConfigMap or a Secret.
	dictionary[V any] struct {
		Metadata named
		Data     map[string]V
	}
)

// A namespace turns StatefulSets into containers, as the controllers and a kubelet would.
type namespace struct {
	t          *testing.T
	sets       []statefulSet
	services   []service
	configMaps []dictionary[string]
	secrets    []dictionary[[]byte]
	disks      volumes
}

func readNamespace(t *testing.T, api apiServer) namespace {
	t.Helper()
	return namespace{
		t:          t,
		sets:       list[statefulSet](api, "statefulsets"),
		services:   list[service](api, "services"),
		configMaps: list[dictionary[string]](api, "configmaps"),
		secrets:    list[dictionary[[]byte]](api, "secrets"),
		disks:      volumes(t.TempDir()),
	}
}

func lookUp[V any](t *testing.T, dictionaries []dictionary[V], name string) map[string]V {
	t.Helper()
	i := slices.IndexFunc(dictionaries, func(d dictionary[V]) bool { return d.Metadata.Name == name })
	if i < 0 {
		t.Fatalf("no ConfigMap or Secret is called %q", name)
	}
	return dictionaries[i].Data
}

func (ns namespace) pods(set statefulSet) (pods []container) {
	ns.t.Helper()
	if !slices.ContainsFunc(ns.services, func(s service) bool {
		return s.Metadata.Name == set.Spec.ServiceName && s.Spec.ClusterIP == "None" &&
			s.Spec.Selector["app"] == set.Spec.Template.Metadata.Labels["app"]
	}) {
		ns.t.Fatalf("no headless service gives the pods of %s their names", set.Metadata.Name)
	}
	for i := range set.Spec.Replicas {
		pods = append(pods, ns.pod(set, fmt.Sprint(set.Metadata.Name, "-", i)))
	}
	return pods
}

func (ns namespace) pod(set statefulSet, name string) container {
	ns.t.Helper()
	spec := set.Spec.Template.Spec.Containers[0]
	c := container{host: name + "." + set.Spec.ServiceName, image: spec.Image, args: slices.Clone(spec.Args), mounts: map[string]string{}}
	for _, source := range spec.EnvFrom {
		for variable, value := range lookUp(ns.t, ns.configMaps, source.ConfigMapRef.Name) {
			c.env = append(c.env, variable+"="+value)
		}
	}
	for _, variable := range spec.Env {
		if variable.ValueFrom.FieldRef.FieldPath == "metadata.name" {
			variable.Value = name
		}
		c.env = append(c.env, variable.Name+"="+variable.Value)
		for i, arg := range c.args {
			c.args[i] = strings.ReplaceAll(arg, "$("+variable.Name+")", variable.Value)
		}
	}
	for _, mount := range spec.VolumeMounts {
		c.mounts[mount.MountPath] = ns.volume(set, name, mount.Name)
	}
	return c
}

func (ns namespace) volume(set statefulSet, pod, name string) string {
	ns.t.Helper()
	own := ns.disks.folder(ns.t, name+"-"+pod)
	for _, claim := range set.Spec.VolumeClaimTemplates {
		if claim.Metadata.Name == name {
			return own
		}
	}
	for _, volume := range set.Spec.Template.Spec.Volumes {
		switch {
		case volume.Name != name:
			continue
		case volume.PersistentVolumeClaim != nil:
			return ns.disks.folder(ns.t, volume.PersistentVolumeClaim.ClaimName)
		case volume.Secret != nil:
			ns.writeSecret(own, volume)
		}
		return own
	}
	ns.t.Fatalf("%s has no volume %q", pod, name)
	return ""
}

func (ns namespace) writeSecret(dir string, volume volumeSpec) {
	ns.t.Helper()
	files := lookUp(ns.t, ns.secrets, volume.Secret.SecretName)
	if items := volume.Secret.Items; len(items) > 0 {
		chosen := map[string][]byte{}
		for _, item := range items {
			chosen[item.Path] = files[item.Key]
		}
		files = chosen
	}
	for name, data := range files {
		check(ns.t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
}
