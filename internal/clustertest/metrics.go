package clustertest

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// Metric returns the value of a series, such as `graphsiege_tasks_total{outcome="done"}`. A series
// that has yet to appear is 0.
func (c *Cluster) Metric(p *Process, series string) float64 {
	c.tb.Helper()
	code, page := Get(c.tb, "http://"+p.MetricsAddress+"/metrics", c.WorkerToken)
	if code != http.StatusOK {
		c.tb.Fatalf("the metrics of %s: status %d", p.Name, code)
	}
	for line := range strings.Lines(page) {
		if text, found := strings.CutPrefix(line, series+" "); found {
			value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			if err != nil {
				c.tb.Fatal(err)
			}
			return value
		}
	}
	return 0
}

// Get fetches a page, with the bearer token unless that is empty.
func Get(tb testing.TB, url, token string) (code int, page string) {
	tb.Helper()
	request, err := http.NewRequestWithContext(tb.Context(), http.MethodGet, url, nil)
	if err != nil {
		tb.Fatal(err)
	}
	if request.Close = true; token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := (&http.Client{Timeout: HangTimeout}).Do(request)
	if err != nil {
		tb.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		tb.Fatal(err)
	}
	return response.StatusCode, string(body)
}
