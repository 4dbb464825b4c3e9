package clustertest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/credentials"
)

// Serve runs "graphsiege serve" as the user, with those arguments added, and returns once it answers.
func Serve(tb testing.TB, user *User, args ...string) *Process {
	tb.Helper()
	p := &Process{Name: "serve", Address: ReserveAddress(tb), Dir: tb.TempDir()}
	launch(tb, p, user.Command(append([]string{"serve", "--listen", p.Address, "--data-dir", p.Dir}, args...)...)).awaitListening()
	return p
}

// Token returns the clients' token: the one in the user's environment, or else the one that a server
// of the user has made.
func (u *User) Token() string {
	u.tb.Helper()
	for _, variable := range slices.Backward(u.Env) {
		if token, found := strings.CutPrefix(variable, credentials.ClientVariable+"="); found {
			return token
		}
	}
	token, err := os.ReadFile(filepath.Join(u.Home, ".config", "graphsiege", "token"))
	if err != nil {
		u.tb.Fatal(err)
	}
	return strings.TrimSpace(string(token))
}
