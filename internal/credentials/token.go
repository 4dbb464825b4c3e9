// Package credentials finds the tokens and certificates that commands are given.
package credentials

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// Tokens are never flags, which other users of a machine can read.
const (
	// ClientVariable holds the token of clients.
	ClientVariable = "GRAPHSIEGE_TOKEN"
	// WorkerVariable holds the token between coordinators and workers.
	WorkerVariable = "GRAPHSIEGE_WORKER_TOKEN"
)

// SuppliedToken returns the token in the file, if one is named, or else in the environment
// variable. It returns "" if neither has one.
func SuppliedToken(file, variable string) (string, error) {
	if file != "" {
		token, err := readToken(file)
		if err != nil {
			return "", spec.Invalidf("%w", err)
		}
		return token, nil
	}
	token := strings.TrimSpace(os.Getenv(variable))
	return token, checkToken(token, variable)
}

func readToken(file string) (string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF"))
	if token == "" {
		return "", spec.Invalidf("the token file %s is empty", file)
	}
	return token, checkToken(token, file)
}

func checkToken(token, source string) error {
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return spec.Invalidf("the token in %s must be one word of printable ASCII", source)
	}
	return nil
}

func localTokenFile() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", spec.Invalidf("set %s, as there is no place for a token file: %w", ClientVariable, err)
	}
	return filepath.Join(dir, "graphsiege", "token"), nil
}

// LocalToken returns the token that this user's servers on loopback share.
func LocalToken() (string, error) {
	file, err := localTokenFile()
	if err != nil {
		return "", err
	}
	token, err := readToken(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", spec.Errorf(spec.ErrUnauthenticated, "no token: set %s, or start a local server, which makes %s", ClientVariable, file)
	}
	return token, err
}

// MakeLocalToken is [LocalToken] for a server. It makes the token, in a private file, if there is none.
func MakeLocalToken() (string, error) {
	if token, err := LocalToken(); !errors.Is(err, spec.ErrUnauthenticated) {
		return token, err
	}
	file, err := localTokenFile()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	// Linking, unlike renaming, lets only one of several servers that start together win.
	draft := file + "." + rand.Text()
	if err := os.WriteFile(draft, []byte(rand.Text()+"\n"), 0o600); err != nil {
		return "", err
	}
	defer os.Remove(draft) //nolint:errcheck // a leftover is private and harmless
	if err := os.Link(draft, file); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("making the token file: %w", err)
	}
	return readToken(file)
}
