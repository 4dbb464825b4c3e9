package graph

import "unsafe"

// texts is a list of strings laid end to end, so that it can be mapped from a file.
type texts struct {
	starts []int64
	bytes  []byte
}

func packTexts(list []string) texts {
	t := texts{starts: make([]int64, 1, len(list)+1)}
	for _, s := range list {
		t.add(s)
	}
	return t
}

func (t *texts) add(s string) {
	t.bytes = append(t.bytes, s...)
	t.starts = append(t.starts, int64(len(t.bytes)))
}

func (t texts) sound() bool { return partitions(t.starts, len(t.bytes)) }

func (t texts) list() (list []string) {
	for i := range t.len() {
		list = append(list, t.at(i))
	}
	return list
}

func (t texts) len() int { return max(len(t.starts)-1, 0) }

// at returns a copy, which may outlive a mapping.
func (t texts) at(i int) string { return string(t.bytes[t.starts[i]:t.starts[i+1]]) }

// peek is at without the copy, for comparisons.
func (t texts) peek(i int) string {
	b := t.bytes[t.starts[i]:t.starts[i+1]]
	return unsafe.String(unsafe.SliceData(b), len(b))
}
