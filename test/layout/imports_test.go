// Package layout_test keeps the imports pointing one way.
package layout_test

import (
	"cmp"
	"os/exec"
	"regexp"
	"slices"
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

// opaque matches the Parquet library and one of its codecs, whose own imports do not count. They
// link protobuf and net/http for helpers that reading a file never calls.
var opaque = regexp.MustCompile(`^github.com/(parquet-go/parquet-go|andybalholm/brotli)`)

// importGraph returns the direct imports of our packages and of all that they use.
func importGraph(t *testing.T) map[string][]string {
	t.Helper()
	list := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	list.Dir = sharedtest.Root()
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	imports := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		if fields := strings.Fields(line); !opaque.MatchString(fields[0]) {
			imports[fields[0]] = fields[1:]
		}
	}
	return imports
}

func dependencies(imports map[string][]string, name string) []string {
	found := slices.Clone(imports[name])
	for i := 0; i < len(found); i++ {
		for _, next := range imports[found[i]] {
			if !slices.Contains(found, next) {
				found = append(found, next)
			}
		}
	}
	return found
}

func TestImportsPointOneWay(t *testing.T) {
	imports := importGraph(t)
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile("^" + module + "(" + pattern + ")$") }
	for _, rule := range rules {
		packages, ours, matched := whole(rule.packages), whole(rule.ours), false
		forbidden := regexp.MustCompile(cmp.Or(rule.forbidden, "^$"))
		for name := range imports {
			if !packages.MatchString(name) {
				continue
			}
			matched = true
			for _, dependency := range dependencies(imports, name) {
				if own := strings.HasPrefix(dependency, module); own && !ours.MatchString(dependency) || !own && forbidden.MatchString(dependency) {
					t.Errorf("%s depends on %s", name, dependency)
				}
			}
		}
		if !matched {
			t.Errorf("no package matches %s", rule.packages)
		}
	}
}
