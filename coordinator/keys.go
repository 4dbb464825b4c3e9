package coordinator

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/graphsiege/graphsiege/internal/wire"
)

// The keys of the store.

func artifactKey(digest string) string { return "artifacts/" + wire.DigestFileName(digest) }
func jobFolder(folder string) string   { return "jobs/" + folder }
func specKey(folder string) string     { return jobFolder(folder) + "/spec" }

// segmentKey names the results from the target at that position on.
func segmentKey(folder string, first int) string {
	return fmt.Sprintf("%s/results-%010d", jobFolder(folder), first)
}

func parseSegmentKey(key string) (first int, ok bool) {
	digits, isSegment := strings.CutPrefix(path.Base(key), "results-")
	first, err := strconv.Atoi(digits)
	return first, isSegment && err == nil
}
