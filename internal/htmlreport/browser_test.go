package htmlreport

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

// seen is what testdata/driver.html finds.
type seen struct {
	Title, Command                             string
	FirstPage, SecondPage, Filtered, Unmatched []string // targets
	Ascending, Descending                      []int    // degrees
	Pictures                                   []int    // visible, once the second is picked
	Active                                     int      // scripts and images
	Overflow                                   int      // pixels beyond a phone's width
}

// browse opens the unchanged page in a frame, and fails if it logs anything or asks for anything.
func browse(t *testing.T, r *Report, filter string) seen {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a browser")
	}
	chromium, page := sharedtest.Program(t, "chromium"), htmlOf(t, r)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch request.URL.Path {
		case "/":
			http.ServeFile(w, request, "testdata/driver.html")
		case "/report.html":
			fmt.Fprint(w, page)
		default:
			t.Errorf("the page asked for %s", request.URL)
		}
	}))
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--enable-logging=stderr", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var log strings.Builder
	cmd := exec.CommandContext(ctx, chromium, append(args, server.URL+"/?filter="+url.QueryEscape(filter))...)
	cmd.Stderr = &log
	dom, err := cmd.Output()
	found := regexp.MustCompile(`<body>seen\((.*)\)seen`).FindSubmatch(dom)
	if err != nil || found == nil {
		t.Fatalf("the driver did not finish: %v\n%s", err, &log)
	}
	for line := range strings.Lines(log.String()) {
		if strings.Contains(line, ":CONSOLE") { // the security policy reports here too
			t.Error(line)
		}
	}
	text, err := url.PathUnescape(string(found[1]))
	check(t, err)
	var s seen
	check(t, json.Unmarshal([]byte(text), &s))
	wantEqual(t, "scripts and images", s.Active, 2)
	wantEqual(t, "overflow", s.Overflow, 0)
	wantEqual(t, "visible pictures", s.Pictures, []int{1})
	wantEqual(t, "rows that match nothing", s.Unmatched, nil)
	return s
}

func TestBrowserPagesSortsAndFilters(t *testing.T) {
	run, results := attack(t, generated(t, 300), spec.Spec{Targets: spec.Targets{Set: spec.All}})
	var targets []string
	var degrees []int
	for _, r := range results {
		targets, degrees = append(targets, r.Target), append(degrees, r.Degree)
	}
	s := browse(t, reportOf(run, results), "77")
	wantEqual(t, "first page", s.FirstPage, targets[:20])
	wantEqual(t, "second page", s.SecondPage, targets[20:40])
	slices.Sort(degrees)
	wantEqual(t, "ascending", s.Ascending, degrees[:20])
	slices.Reverse(degrees)
	wantEqual(t, "descending", s.Descending, degrees[:20])
	wantEqual(t, "matches", slices.Sorted(slices.Values(s.Filtered)), []string{"177", "277", "77"})
	wantEqual(t, "exact match", slices.Index(s.Filtered, "77"), 0)
}

func TestBrowserFiltersAnAudit(t *testing.T) {
	run, results, verdicts := madeUpAudit(generated(t, 200), smallAudit, 10)
	s := browse(t, reportOf(run, results, verdicts...), "Blocked gcn")
	wantEqual(t, "matches", slices.Sorted(slices.Values(s.Filtered)), []string{"0", "10"})
}

func TestBrowserShowsHostileIDsAsText(t *testing.T) {
	run, results := hostileAttack(t)
	s := browse(t, reportOf(run, results), hostile[6])
	want := slices.Clone(hostile)
	want[4] = `bell\a esc\x1b[31m cr\r tab\t line\n rtl\u202e \u2028\uffff`
	wantEqual(t, "ids", s.FirstPage[:len(want)], want)
	wantEqual(t, "matches", s.Filtered, hostile[6:])
	wantEqual(t, "title", s.Title, "Attack on "+hostile[0]+"\uFFFD · graphsiege")
	wantEqual(t, "command", s.Command, report.ShellCommand(run.Command))
}
