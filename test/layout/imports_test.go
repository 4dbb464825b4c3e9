// Package layout_test keeps the imports pointing one way.
package layout_test

import (
	"cmp"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

const module = "github.com/graphsiege/graphsiege/"

// rules say, for the packages that match, which of ours they may depend on, directly or not, and
// which others they may not.
var rules = []struct{ packages, ours, forbidden string }{
	{packages: `engine/spec`, ours: `none`, forbidden: `^[^/]*\.`},
	{packages: `engine/.*`, ours: `engine/.*`, forbidden: `^net$|^net/http|grpc|protobuf|etcd`},
	{packages: `proto/.*`, ours: `none`},
	{packages: `client`, ours: `engine/spec|internal/wire|proto/.*`, forbidden: `etcd|gonum|gocloud`},
	{packages: `worker`, ours: `engine/.*|internal/(wire.*|membership|version)|proto/.*`, forbidden: `etcd/server|gocloud`},
	{packages: `coordinator.*`, ours: `coordinator/.*|engine/.*|internal/(wire.*|membership|store|version)|proto/.*`, forbidden: `etcd/server`},
}

func TestImportsPointOneWay(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	list.Dir = sharedtest.Root()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile("^" + module + "(" + pattern + ")$") }
	for _, rule := range rules {
		packages, ours, matched := whole(rule.packages), whole(rule.ours), false
		forbidden := regexp.MustCompile(cmp.Or(rule.forbidden, "^$"))
		for line := range strings.Lines(string(output)) {
			fields := strings.Fields(line)
			if !packages.MatchString(fields[0]) {
				continue
			}
			matched = true
			for _, dependency := range fields[1:] {
				if own := strings.HasPrefix(dependency, module); own && !ours.MatchString(dependency) || !own && forbidden.MatchString(dependency) {
					t.Errorf("%s depends on %s", fields[0], dependency)
				}
			}
		}
		if !matched {
			t.Errorf("no package matches %s", rule.packages)
		}
	}
}
