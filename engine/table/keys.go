package table

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/graphsiege/graphsiege/engine/graph"
	"github.com/graphsiege/graphsiege/engine/internal/large"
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
	// A text's length and first bytes mostly decide its place, without a visit to its memory.
	type entry struct {
		high, low uint64
		index     int32
	}
	entries := make([]entry, len(texts))
	for i, text := range texts {
		var head [16]byte
		if binary.BigEndian.PutUint16(head[:], uint16(min(len(text), math.MaxUint16))); len(text) < math.MaxUint16 {
			copy(head[2:], text)
		}
		entries[i] = entry{binary.BigEndian.Uint64(head[:]), binary.BigEndian.Uint64(head[8:]), int32(i)}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		switch {
		case a.high != b.high:
			return cmp.Compare(a.high, b.high)
		case a.low != b.low:
			return cmp.Compare(a.low, b.low)
		default:
			return graph.CompareIDs(texts[a.index], texts[b.index])
		}
	})
	codes = make([]int32, len(texts))
	last := ""
	for _, e := range entries {
		if text := texts[e.index]; text != last {
			values, last = append(values, text), text
		}
		codes[e.index] = int32(len(values) - 1)
	}
	return values, codes
}

// Within a block, a plain whole number below directLimit is its own code. That spares most ids a
// look-up in a dictionary, which would take longer than all the rest of their reading.
const directLimit = 1e9

func directCode(cell []byte) (code int32, ok bool) {
	if len(cell) == 0 {
		return Empty, true
	}
	if len(cell) > 9 || cell[0] == '0' && len(cell) > 1 {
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
	numbers := direct.finish()
	var all dictionary
	codeOfText := make(map[*reader][]int32, len(readers))
	for _, r := range readers {
		codeOfText[r], r.dictionaries[group] = all.absorb(&r.dictionaries[group]), dictionary{}
	}
	k := Keys{Values: numbers, Codes: large.Make[int32](d.Rows * width)}
	var sorted []int32 // nil while there are only numbers, which are in order
	if all.count > 0 {
		k.Values, sorted = sortedValues(all.appendTexts(numbers))
		for _, codes := range codeOfText {
			for i, code := range codes {
				codes[i] = sorted[len(numbers)+int(index(code))]
			}
		}
	}
	parallel.For(len(d.blocks), 1, func(i, _ int) {
		b := d.blocks[i]
		dst, texts := k.Codes[b.firstRow*width:], codeOfText[b.reader]
		for cell, code := range b.keys[group] {
			switch {
			case code < Empty:
				code = texts[index(code)]
			case code > Empty && sorted != nil:
				code = sorted[direct.rank(code)]
			case code > Empty:
				code = direct.rank(code)
			}
			dst[cell] = code
		}
		b.keys[group] = nil
	})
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
