// Package sharedtest finds what tests need from outside the repository: the public data sets in
// the folder "shared" beside it, and programs on the PATH.
package sharedtest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Root returns the top folder of the repository.
func Root() string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(thisFile, "..", "..", "..")
}

// Path returns the path of a file in the shared folder, such as "data/graphs/cora.npz".
func Path(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(Root(), "..", "shared", filepath.FromSlash(name))
	_, err := os.Stat(path)
	require(tb, err)
	return path
}

// Program returns the path of an installed program.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	require(tb, err)
	return path
}

// Python returns the path of a Python that has the modules: $PYTHON, or else python3.
func Python(tb testing.TB, modules ...string) string {
	tb.Helper()
	path := Program(tb, cmp.Or(os.Getenv("PYTHON"), "python3"))
	const probe = "import sys, importlib.util as u; sys.exit(not all(map(u.find_spec, sys.argv[1:])))"
	if err := exec.Command(path, append([]string{"-c", probe}, modules...)...).Run(); err != nil {
		require(tb, fmt.Errorf("%s lacks one of %v; set PYTHON to one that has them: %w", path, modules, err))
	}
	return path
}

// require skips a test that lacks what it needs, except in CI, where a skip would hide the gap.
func require(tb testing.TB, err error) {
	tb.Helper()
	switch {
	case err == nil:
	case os.Getenv("CI") != "":
		tb.Fatal(err)
	default:
		tb.Skip(err)
	}
}
