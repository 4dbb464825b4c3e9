package graph

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// A File is a graph in the native format, of which only the head has been read.
type File struct {
	Summary Summary

	unchecked Graph
	classes   texts
	body      []byte
	bodySum   uint64
}

var errDamaged = spec.Invalidf("the graph is damaged: it does not match its checksum")

// Open takes the same short time for a file of any size. The data must be aligned to 8 bytes, as
// mappings and allocations are, and outlive the file and its graph. Errors match [spec.ErrInvalid].
func Open(data []byte) (*File, error) {
	var head header
	if !bytes.HasPrefix(data, []byte(Magic)) {
		return nil, spec.Invalidf("not a graph in graphsiege's format")
	}
	if _, err := binary.Decode(data, binary.LittleEndian, &head); err != nil {
		return nil, spec.Invalidf("the graph is truncated within its header")
	}
	if head.Version != formatVersion {
		return nil, spec.Invalidf("the graph has format version %d, and this program reads version %d", head.Version, formatVersion)
	}

	f := &File{unchecked: Graph{features: Features{Columns: int(head.Columns)}}, bodySum: head.BodySum}
	var summary []byte
	rest := data[headerSize:]
	for i, s := range f.unchecked.sections(&summary, &f.classes) {
		size := int(head.Sizes[i])
		if size < 0 || size > len(rest)-padding(size) || !s.alias(rest[:size]) {
			return nil, spec.Invalidf("the graph is truncated: its header claims %d bytes where %d remain", size, len(rest))
		}
		rest = rest[size+padding(size):]
	}
	headEnd := headerSize + len(summary)
	if len(rest) > 0 || crc32.Checksum(data[headSumStart:headEnd], castagnoli) != head.HeadSum || json.Unmarshal(summary, &f.Summary) != nil {
		return nil, errDamaged
	}
	f.body = data[headEnd:]
	return f, nil
}

// Graph checks every byte of the file, and returns a graph that shares its memory.
func (f *File) Graph() (*Graph, error) {
	if uint64(crc32.Checksum(f.body, castagnoli)) != f.bodySum || !f.classes.sound() {
		return nil, errDamaged
	}
	g := f.unchecked
	g.classes = f.classes.list()
	if err := g.adjacency.check(); err != nil {
		return nil, err
	}
	if err := g.checkNodes(); err != nil {
		return nil, err
	}
	return &g, nil
}

// Decode is [Open] and then [File.Graph].
func Decode(data []byte) (*Graph, error) {
	f, err := Open(data)
	if err != nil {
		return nil, err
	}
	return f.Graph()
}
