package table

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/parallel"
)

// Empty is the code of an empty cell.
const Empty = -1

// Keys holds the cells of some columns as numbers that stand for their text.
type Keys struct {
	// Values are the distinct texts, in the order of [graph.CompareIDs].
	Values []string
	// Codes holds, row by row, each cell's index into Values, or Empty.
	Codes []int32
}

// Text returns a cell's text, by its position in Codes.
func (k Keys) Text(cell int) string {
	if code := k.Codes[cell]; code != Empty {
		return k.Values[code]
	}
	return ""
}

// Texts returns the text of every cell.
func (k Keys) Texts() []string {
	texts := make([]string, len(k.Codes))
	for cell := range texts {
		texts[cell] = k.Text(cell)
	}
	return texts
}

// Rename gives each value another text. Values that then agree become one, and one that becomes
// empty is an empty cell.
func (k *Keys) Rename(names []string) {
	var codes []int32
	k.Values, codes = sortedValues(names)
	parallel.For(len(k.Codes), cellsPerTask, func(lo, hi int) {
		for cell, code := range k.Codes[lo:hi] {
			if code != Empty {
				k.Codes[lo+cell] = codes[code]
			}
		}
	})
}

const cellsPerTask = 1 << 16

// sortedValues returns the distinct texts in order, and where each of the given ones is among them.
func sortedValues(texts []string) (values []string, codes []int32) {
	type entry struct {
		text  string
		index int
	}
	entries := make([]entry, len(texts))
	for i, text := range texts {
		entries[i] = entry{text, i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return graph.CompareIDs(a.text, b.text) })
	codes = make([]int32, len(texts))
	last := ""
	for _, e := range entries {
		if e.text != last {
			values, last = append(values, e.text), e.text
		}
		codes[e.index] = int32(len(values) - 1)
	}
	return values, codes
}

// Within a block, a plain whole number below directLimit is its own code. That spares most ids a
// look-up in a dictionary, which would take longer than all the rest of their reading.
const directLimit = 1e9

func directCode(cell []byte) (code int32, ok bool) {
	if len(cell) == 0 || len(cell) > 9 || cell[0] == '0' && len(cell) > 1 {
		return 0, false
	}
	for _, c := range cell {
		if c -= '0'; c > 9 {
			return 0, false
		}
		code = 10*code + int32(c)
	}
	return code, true
}

// gatherKeys turns the codes of each block and reader into those of the whole table.
func (d *Data) gatherKeys(group, width int, readers []*reader) Keys {
	var direct rankSet
	for _, b := range d.blocks {
		direct.addAll(b.keys[group])
	}
	k := Keys{Values: direct.finish(), Codes: make([]int32, d.Rows*width)}
	firstText, numbers := make(map[*reader]int32, len(readers)), len(k.Values)
	for _, r := range readers {
		firstText[r] = int32(len(k.Values))
		k.Values = append(k.Values, r.dictionaries[group].texts...)
		r.dictionaries[group] = dictionary{}
	}
	parallel.For(len(d.blocks), 1, func(i, _ int) {
		b := d.blocks[i]
		dst, first := k.Codes[b.firstRow*width:], firstText[b.reader]
		for cell, code := range b.keys[group] {
			switch {
			case code >= 0:
				code = direct.rank(code)
			case code != Empty:
				code = first + (Empty - 1 - code)
			}
			dst[cell] = code
		}
		b.keys[group] = nil
	})
	if len(k.Values) > numbers {
		k.Rename(k.Values)
	}
	return k
}

// A rankSet is a set of numbers that knows each one's rank. At 2 bits a number it stays in cache,
// and its pages keep a few large numbers cheap.
type rankSet struct{ pages []*rankPage }

type rankPage [wordsPerPage]struct {
	bits  uint64
	below int32
}

const (
	wordsPerPage = 64
	pageBits     = 12
)

// addAll skips negative numbers.
func (s *rankSet) addAll(numbers []int32) {
	for _, n := range numbers {
		if n < 0 {
			continue
		}
		page := int(n >> pageBits)
		if page >= len(s.pages) {
			s.pages = append(s.pages, make([]*rankPage, page+1-len(s.pages))...)
		}
		if s.pages[page] == nil {
			s.pages[page] = new(rankPage)
		}
		s.pages[page][n>>6&(wordsPerPage-1)].bits |= 1 << (n & 63)
	}
}

// finish prepares for rank, and returns the members as text, in order.
func (s *rankSet) finish() []string {
	var digits []byte
	var ends []int
	for p, page := range s.pages {
		for w := 0; page != nil && w < wordsPerPage; w++ {
			page[w].below = int32(len(ends))
			for rest := page[w].bits; rest != 0; rest &= rest - 1 {
				digits = strconv.AppendInt(digits, int64(p<<pageBits+w<<6+bits.TrailingZeros64(rest)), 10)
				ends = append(ends, len(digits))
			}
		}
	}
	all, members, start := string(digits), make([]string, len(ends)), 0
	for i, end := range ends {
		members[i], start = all[start:end], end
	}
	return members
}

func (s *rankSet) rank(n int32) int32 {
	word := &s.pages[n>>pageBits][n>>6&(wordsPerPage-1)]
	return word.below + int32(bits.OnesCount64(word.bits&(1<<(n&63)-1)))
}
