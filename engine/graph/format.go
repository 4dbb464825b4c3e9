package graph

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"unsafe"

	"github.com/graphsiege/graphsiege/engine/spec"
)

// The native format is the graph's own arrays, little-endian, so that a worker maps it and
// copies nothing. docs/formats.md gives the layout.
const (
	// Magic opens every file in the native format.
	Magic = "GSGRAPH\n"

	formatVersion = 1
	sectionCount  = 12
	alignment     = 8
)

type header struct {
	Magic    [len(Magic)]byte
	Version  uint32
	Checksum uint32 // CRC-32C of everything after this field
	Columns  int64
	Sizes    [sectionCount]int64
}

const (
	headerSize    = int(unsafe.Sizeof(header{}))
	checksumStart = int(unsafe.Offsetof(header{}.Columns))
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A section is one array of a graph, seen as bytes.
type section interface {
	bytes() []byte
	// alias points the array at data, and reports whether that is a whole number of elements.
	alias(data []byte) bool
}

type array[E ~uint8 | int32 | int64 | float32] struct{ slice *[]E }

func (a array[E]) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*a.slice))), len(*a.slice)*int(unsafe.Sizeof(E(0))))
}

func (a array[E]) alias(data []byte) bool {
	size := int(unsafe.Sizeof(E(0)))
	if len(data) >= size {
		*a.slice = unsafe.Slice((*E)(unsafe.Pointer(&data[0])), len(data)/size)
	}
	return len(data)%size == 0
}

// sections lists the arrays in the order of the file.
func (g *Graph) sections(classes *texts) [sectionCount]section {
	return [...]section{
		array[int64]{&g.starts}, array[int32]{&g.ends},
		array[int64]{&g.ids.starts}, array[byte]{&g.ids.bytes}, array[int32]{&g.ids.sorted},
		array[int64]{&g.features.Starts}, array[int32]{&g.features.Indices}, array[float32]{&g.features.Values},
		array[int32]{&g.labels}, array[int64]{&classes.starts}, array[byte]{&classes.bytes},
		array[Role]{(*[]Role)(&g.split)},
	}
}

func padding(size int) int { return -size & (alignment - 1) }

// Encode returns the graph in the native format. It reads from g's memory and copies none of it.
// Equal graphs give equal bytes.
func (g *Graph) Encode() *io.SectionReader {
	classes := packTexts(g.classes)
	head := header{Magic: [len(Magic)]byte([]byte(Magic)), Version: formatVersion, Columns: int64(g.features.Columns)}
	file := pieces{unsafe.Slice((*byte)(unsafe.Pointer(&head)), headerSize)}
	size := headerSize
	for i, s := range g.sections(&classes) {
		data := s.bytes()
		head.Sizes[i] = int64(len(data))
		file = append(file, data, make([]byte, padding(len(data))))
		size += len(data) + padding(len(data))
	}
	head.Checksum = crc32.Checksum(file[0][checksumStart:], castagnoli)
	for _, piece := range file[1:] {
		head.Checksum = crc32.Update(head.Checksum, castagnoli, piece)
	}
	return io.NewSectionReader(file, 0, int64(size))
}

// pieces reads as the concatenation of its slices.
type pieces [][]byte

func (p pieces) ReadAt(dst []byte, offset int64) (n int, err error) {
	for _, piece := range p {
		skip := min(offset, int64(len(piece)))
		offset -= skip
		n += copy(dst[n:], piece[skip:])
	}
	if n < len(dst) {
		err = io.EOF
	}
	return n, err
}

// Decode checks a file in the native format and returns a graph that shares its memory. The data
// must be aligned to 8 bytes, as mappings and allocations are, and outlive the graph. Errors match
// [spec.ErrInvalid].
func Decode(data []byte) (*Graph, error) {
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

	g := &Graph{features: Features{Columns: int(head.Columns)}}
	var classes texts
	rest := data[headerSize:]
	for i, s := range g.sections(&classes) {
		size := int(head.Sizes[i])
		if size < 0 || size > len(rest)-padding(size) || !s.alias(rest[:size]) {
			return nil, spec.Invalidf("the graph is truncated: its header claims %d bytes where %d remain", size, len(rest))
		}
		rest = rest[size+padding(size):]
	}
	if len(rest) > 0 || crc32.Checksum(data[checksumStart:], castagnoli) != head.Checksum || !partitions(classes.starts, len(classes.bytes)) {
		return nil, spec.Invalidf("the graph is damaged: it does not match its checksum")
	}
	for i := range int32(classes.len()) {
		g.classes = append(g.classes, classes.at(i))
	}
	if err := g.check(); err != nil {
		return nil, err
	}
	if err := g.checkNodes(); err != nil {
		return nil, err
	}
	return g, nil
}

// Bytes returns the memory that the graph's arrays take.
func (g *Graph) Bytes() int64 {
	var total int64
	for _, s := range g.sections(new(texts)) {
		total += int64(len(s.bytes()))
	}
	return total
}
