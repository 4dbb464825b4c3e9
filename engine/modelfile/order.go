package modelfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxChainSteps bounds the search for an order, which layers of equal width make exponential.
const maxChainSteps = 10_000

var number = regexp.MustCompile(`\d+`)

// order returns the layers as they are applied. Each must take what the one before gives, and those
// whose names differ only in numbers come by those numbers. Where that leaves a choice, the order
// in which the model defined them decides, if the file kept it.
func order(layers []storedLayer, asDefined bool, assumed *assumptions) ([]storedLayer, error) {
	c := findChains(numberedSeries(layers))
	if len(c.found) == 0 && c.complete() { // the numbers mislead, so only the shapes count
		c = findChains(slices.Collect(slices.Chunk(layers, 1)))
	}
	switch {
	case len(c.found) == 1 && c.complete():
		return c.found[0], nil
	case asDefined && len(findChains([][]storedLayer{layers}).found) == 1:
		assumed.add("The layers fit in several orders, so that of their definition is assumed: %s.", describe(layers))
		return layers, nil
	case len(c.found) > 1:
		return nil, fmt.Errorf("the layers fit in several orders, and their names do not say which: %s; number them under one name, such as layers.0 and layers.1", describe(c.found[0]))
	default:
		return nil, fmt.Errorf("the layers do not form one chain, in which each takes what the one before gives: %s", describe(layers))
	}
}

func describe(layers []storedLayer) string {
	items := make([]string, len(layers))
	for i, s := range layers {
		items[i] = fmt.Sprintf("%s (%d to %d)", s.label(), s.inputs(), s.outputs()[0])
	}
	return list(items)
}

// numberedSeries gathers the layers whose names differ only in numbers, by rising number.
func numberedSeries(layers []storedLayer) (series [][]storedLayer) {
	padded := func(s storedLayer) string {
		return number.ReplaceAllStringFunc(s.name, func(digits string) string { return fmt.Sprintf("%020s", digits) })
	}
	places := map[string]int{}
	for _, s := range slices.SortedStableFunc(slices.Values(layers), func(a, b storedLayer) int { return strings.Compare(padded(a), padded(b)) }) {
		stem := number.ReplaceAllString(s.name, "0")
		if _, ok := places[stem]; !ok {
			places[stem], series = len(series), append(series, nil)
		}
		series[places[stem]] = append(series[places[stem]], s)
	}
	return series
}

// A chainSearch looks for two ways to merge series of layers so that the shapes fit.
type chainSearch struct {
	remaining [][]storedLayer
	steps     int
	found     [][]storedLayer
}

func findChains(series [][]storedLayer) *chainSearch {
	c := &chainSearch{remaining: series}
	c.extend(nil)
	return c
}

// complete reports whether the search ended within its limit.
func (c *chainSearch) complete() bool { return c.steps <= maxChainSteps }

func (c *chainSearch) extend(chain []storedLayer) {
	if c.steps++; !c.complete() || len(c.found) > 1 {
		return
	}
	var widths []int
	if len(chain) > 0 {
		widths = chain[len(chain)-1].outputs()
	}
	whole := true
	for i, series := range c.remaining {
		if len(series) == 0 {
			continue
		}
		whole = false
		if len(chain) == 0 || slices.Contains(widths, series[0].inputs()) {
			c.remaining[i] = series[1:]
			c.extend(append(chain, series[0]))
			c.remaining[i] = series
		}
	}
	if whole {
		c.found = append(c.found, slices.Clone(chain))
	}
}
