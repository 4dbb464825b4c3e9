package api_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

// A shell is that of a user who has pasted the set-up of the grpcurl manual.
type shell struct {
	user  *clustertest.User
	bash  string
	setUp string
}

// newShell points the user's commands at a server.
func newShell(t *testing.T, m *manual, user *clustertest.User, address string) shell {
	t.Helper()
	user.Env = append(user.Env,
		"GRAPHSIEGE_SERVER="+address,
		"PATH="+filepath.Dir(clustertest.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	return shell{user: user, bash: sharedtest.Program(t, "bash"), setUp: m.section(t, "Set-up", 1)[0]}
}

func (s shell) try(t *testing.T, script string) clustertest.Outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.Command(s.bash, "-euc", s.setUp+script)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.user.Home, s.user.Command().Env, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return clustertest.Outcome{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

func (s shell) run(t *testing.T, script string) string {
	t.Helper()
	outcome := s.try(t, script)
	if outcome.Code != 0 {
		t.Fatalf("%s: exit code %d\n%s", script, outcome.Code, outcome.Stderr)
	}
	return outcome.Stdout
}

// responses runs a script that must print at least one message, and decodes all that it prints.
func responses[M any, P interface {
	*M
	proto.Message
}](t *testing.T, s shell, script string) (messages []P) {
	t.Helper()
	for _, text := range decodeAll[json.RawMessage](t, s.run(t, script)) {
		m := P(new(M))
		check(t, protojson.Unmarshal(text, m))
		messages = append(messages, m)
	}
	if len(messages) == 0 {
		t.Fatalf("%s printed nothing", script)
	}
	return messages
}
