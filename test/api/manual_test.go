package api_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

// A manual holds the code blocks of a page under docs, by their section's heading.
type manual struct {
	blocks map[string][]string
	unread map[string]bool
}

var codeBlock = regexp.MustCompile("(?ms)^```\\w*\n(.*?)^```$")

func readManual(t *testing.T, name string) *manual {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(sharedtest.Root(), "docs", name))
	check(t, err)
	m := &manual{blocks: map[string][]string{}, unread: map[string]bool{}}
	for section := range strings.SplitSeq(string(page), "\n## ") {
		heading, body, _ := strings.Cut(section, "\n")
		for _, match := range codeBlock.FindAllStringSubmatch(body, -1) {
			m.blocks[heading], m.unread[heading] = append(m.blocks[heading], match[1]), true
		}
	}
	return m
}

// section returns the blocks under a heading. Asking for their count keeps a new one from going untested.
func (m *manual) section(t *testing.T, heading string, count int) []string {
	t.Helper()
	if got := len(m.blocks[heading]); got != count {
		t.Fatalf("the section %q has %d code blocks, and the test knows of %d", heading, got, count)
	}
	delete(m.unread, heading)
	return m.blocks[heading]
}

func (m *manual) checkAllRead(t *testing.T) {
	t.Helper()
	checkEqual(t, "sections that no test runs", slices.Sorted(maps.Keys(m.unread)), nil)
}
