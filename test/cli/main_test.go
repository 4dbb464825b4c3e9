// Package cli_test runs the built program as a user would, without a server.
package cli_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
)

func TestMain(m *testing.M) { clustertest.Main(m) }

func decodeLines[T any](t *testing.T, text string) []T {
	t.Helper()
	var values []T
	for line := range strings.Lines(text) {
		var value T
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatalf("%v in %q", err, line)
		}
		values = append(values, value)
	}
	return values
}

func attack(t *testing.T, user *clustertest.User, args ...string) []spec.Result {
	t.Helper()
	return decodeLines[spec.Result](t, user.Run(append([]string{"attack", "--json"}, args...)...))
}

// userWithGraph returns a user who has graph.npz, generated with the flags.
func userWithGraph(t *testing.T, flags string) *clustertest.User {
	t.Helper()
	user := clustertest.NewUser(t)
	user.Run(strings.Fields("graph generate --out graph.npz " + flags)...)
	return user
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func write(t *testing.T, user *clustertest.User, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(user.Home, name), data, 0o600); err != nil {
		t.Fatal(err)
	}
}

// files lists every regular file under a user's home.
func files(t *testing.T, user *clustertest.User) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(user.Home), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}
