package table

import (
	"encoding/binary"
	"hash/maphash"
	"unsafe"

	"github.com/graphsiege/graphsiege/engine/internal/large"
)

// A dictionary gives each distinct text a code below Empty.
//
// With a million ids, a look-up in a map waits on memory twice. So texts are looked up some dozens
// at a time, and those waits overlap: that is several times faster.
type dictionary struct {
	slots []dictionarySlot // open addressing, at most half full
	// entries holds, for each text, its code, its length and its bytes.
	entries []byte
	count   int32

	waiting      []lookup
	waitingBytes []byte
	touched      uint64 // keeps the early reads from being optimised away
}

// A dictionarySlot is zero, or the top of a text's hash and one more than its entry's offset.
type dictionarySlot uint64

const (
	offsetMask  = 1<<40 - 1
	entryHeader = 8
)

type lookup struct {
	hash      uint64
	cell, end int // where its code goes, and where its text ends in waitingBytes
}

var hashSeed = maphash.MakeSeed()

// index turns a code into a number from 0, in the order in which the texts were first seen.
func index(code int32) int32 { return Empty - 1 - code }

// encode sets codes[cell], by the next flush at the latest.
func (d *dictionary) encode(codes []int32, cell int, text []byte) {
	const together = 64
	d.waitingBytes = append(d.waitingBytes, text...)
	if d.waiting = append(d.waiting, lookup{maphash.Bytes(hashSeed, text), cell, len(d.waitingBytes)}); len(d.waiting) == together {
		d.flush(codes)
	}
}

func (d *dictionary) flush(codes []int32) {
	for 2*(int(d.count)+len(d.waiting)) > len(d.slots) {
		d.grow()
	}
	mask, touched := uint64(len(d.slots)-1), uint64(0)
	for _, w := range d.waiting {
		touched += uint64(d.slots[w.hash&mask])
	}
	for _, w := range d.waiting {
		if slot := d.slots[w.hash&mask]; slot != 0 {
			touched += uint64(d.entries[slot&offsetMask-1]) + uint64(d.entries[slot&offsetMask-1+entryHeader])
		}
	}
	start := 0
	for _, w := range d.waiting {
		codes[w.cell], start = d.code(w.hash, d.waitingBytes[start:w.end]), w.end
	}
	d.waiting, d.waitingBytes, d.touched = d.waiting[:0], d.waitingBytes[:0], touched
}

func (d *dictionary) code(hash uint64, text []byte) int32 {
	mask := uint64(len(d.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		switch slot := d.slots[i]; {
		case slot == 0:
			d.count++
			d.slots[i] = newSlot(hash, len(d.entries))
			d.entries = binary.LittleEndian.AppendUint32(d.entries, uint32(Empty-d.count))
			d.entries = append(binary.LittleEndian.AppendUint32(d.entries, uint32(len(text))), text...)
			return Empty - d.count
		case (uint64(slot)^hash)&^offsetMask == 0:
			if code, known := d.entry(int(slot&offsetMask - 1)); string(known) == string(text) {
				return code
			}
		}
	}
}

func newSlot(hash uint64, offset int) dictionarySlot {
	return dictionarySlot(hash&^offsetMask | uint64(offset+1))
}

func (d *dictionary) entry(offset int) (code int32, text []byte) {
	e := d.entries[offset:]
	return int32(binary.LittleEndian.Uint32(e)), e[entryHeader:][:binary.LittleEndian.Uint32(e[4:])]
}

// each yields the offset and the text of every entry, in order.
func (d *dictionary) each(yield func(int, []byte) bool) {
	for offset := 0; offset < len(d.entries); {
		_, text := d.entry(offset)
		if !yield(offset, text) {
			return
		}
		offset += entryHeader + len(text)
	}
}

func (d *dictionary) grow() {
	d.slots = large.Make[dictionarySlot](max(2*len(d.slots), 16))
	mask := uint64(len(d.slots) - 1)
	for offset, text := range d.each {
		hash := maphash.Bytes(hashSeed, text)
		i := hash & mask
		for d.slots[i] != 0 {
			i = (i + 1) & mask
		}
		d.slots[i] = newSlot(hash, offset)
	}
}

// absorb adds the texts of another dictionary, and returns their codes here, by their index there.
func (d *dictionary) absorb(other *dictionary) []int32 {
	codes, i := make([]int32, other.count), 0
	for _, text := range other.each {
		d.encode(codes, i, text)
		i++
	}
	d.flush(codes)
	return codes
}

// appendTexts appends the texts by their index. They share the dictionary's memory, which is only
// ever added to.
func (d *dictionary) appendTexts(texts []string) []string {
	for _, text := range d.each {
		texts = append(texts, unsafe.String(&text[0], len(text)))
	}
	return texts
}
