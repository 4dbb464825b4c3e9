package deploy_test

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

func TestDockerfileBuildsStaticPrograms(t *testing.T) {
	needs(t, "sh")
	if runtime.GOOS != "linux" {
		t.Skip("the images are for Linux")
	}
	// The image's sources come without .git.
	out, env := t.TempDir(), append(os.Environ(), "VERSION=v1.2.3", "GOFLAGS=-buildvcs=false")
	for line := range strings.Lines(readFile(t, "Dockerfile")) {
		switch instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case instruction == "ENV":
			env = append(env, rest)
		case instruction == "RUN" && strings.HasPrefix(rest, "go build"):
			cmd := exec.Command("sh", "-c", strings.ReplaceAll(rest, "/out/", `"$0"/`), out)
			cmd.Dir, cmd.Env = sharedtest.Root(), env
			output(t, cmd)
		}
	}

	for name, want := range map[string]string{"graphsiege": "v1.2.3", "etcd": "etcd Version"} {
		path := filepath.Join(out, name)
		if got := output(t, command(t, nil, path, "--version")); !strings.Contains(got, want) {
			t.Errorf("%s --version printed %q, want %q", name, got, want)
		}
		program, err := elf.Open(path)
		check(t, err)
		if program.Section(".interp") != nil {
			t.Errorf("%s needs a dynamic loader, which its image lacks", name)
		}
		check(t, program.Close())
	}
}
