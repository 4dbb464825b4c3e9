package nettack

import (
	"math"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/portable"
)

// A degreeSample sums up the degrees of 2 and more, to which a power law is fitted.
type degreeSample struct{ count, logSum float64 }

func sampleDegrees(g *graph.Graph) degreeSample {
	var s degreeSample
	for v := range int32(g.Nodes()) {
		s.put(g.Degree(v), 1)
	}
	return s
}

// put adds a degree to the sample if sign is 1, and takes it out if sign is −1.
func (s *degreeSample) put(degree int, sign float64) {
	if degree >= 2 {
		s.count += sign
		s.logSum += float64(sign * logDegree(degree))
	}
}

// flipped returns the sample after an edge between nodes of the given degrees is flipped.
func (s degreeSample) flipped(degreeA, degreeV int, add bool) degreeSample {
	step := int(stepOf(add))
	for _, degree := range [...]int{degreeA, degreeV} {
		s.put(degree, -1)
		s.put(degree+step, 1)
	}
	return s
}

// likelihood is the log-likelihood of the fitted power law, as the paper's equation 7 has it.
func (s degreeSample) likelihood() float64 {
	if s.count == 0 {
		return 0
	}
	const ln1_5 = 0.40546510810816438198
	alpha := 1 + s.count/(s.logSum-float64(s.count*ln1_5))
	return float64(s.count*(portable.Log(alpha)+float64(alpha*math.Ln2))) - float64((alpha+1)*s.logSum)
}

// A degreeTest asks whether a graph's degrees could come from the clean graph's power law.
type degreeTest struct {
	clean           degreeSample
	cleanLikelihood float64
	threshold       float64
}

func newDegreeTest(clean degreeSample, threshold float64) *degreeTest {
	return &degreeTest{clean: clean, cleanLikelihood: clean.likelihood(), threshold: threshold}
}

func (t *degreeTest) passes(s degreeSample) bool { return t.statistic(s) < t.threshold }

// statistic is the likelihood ratio of two power laws against one.
func (t *degreeTest) statistic(s degreeSample) float64 {
	both := degreeSample{count: t.clean.count + s.count, logSum: t.clean.logSum + s.logSum}
	return 2 * (t.cleanLikelihood + s.likelihood() - both.likelihood())
}

var smallLogs = func() (logs [256]float64) {
	for i := 1; i < len(logs); i++ {
		logs[i] = portable.Log(float64(i))
	}
	return logs
}()

func logDegree(degree int) float64 {
	if degree < len(smallLogs) {
		return smallLogs[degree]
	}
	return portable.Log(float64(degree))
}
