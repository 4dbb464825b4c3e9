package htmlreport

import (
	"fmt"
	"strings"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/report"
)

// plain spells out the characters of users' text that are invisible, or that XML forbids.
func plain(text string) string { return report.Plain(strings.ToValidUTF8(text, "\uFFFD")) }

// The most characters of an id or name, in a sentence and in a picture.
const inProse, inPicture = 40, 12

// short is plain, within a number of characters. It cuts the middle, as ids often share a beginning.
func short(text string, most int) string {
	runes := []rune(plain(text))
	if len(runes) <= most {
		return string(runes)
	}
	return string(runes[:most/2]) + "…" + string(runes[len(runes)-(most-1)/2:])
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func signed(margin float64) string { return fmt.Sprintf("%+.3f", margin) }

func countFlips(n int) string { return report.Count(n, "flip", "flips") }

func countEdges(n int) string { return report.Count(n, "edge", "edges") }

func countTargets(n int) string { return report.Count(n, "target", "targets") }

func victimName(v spec.Victim) string {
	if v == spec.GivenModel {
		return "the given model"
	}
	return strings.ToUpper(string(v))
}

func statusName(s spec.Status) string { return strings.ReplaceAll(s.String(), "_", " ") }
