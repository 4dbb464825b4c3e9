package graph

import (
	"encoding/json"
	"hash/crc32"
	"io"
	"unsafe"
)

// The native format is the graph's own arrays, little-endian, so that a worker maps it and
// copies nothing. docs/formats.md gives the layout.
const (
	// Magic opens every file in the native format.
	Magic = "GSGRAPH\n"

	formatVersion = 2
	sectionCount  = 19
	alignment     = 8
)

type header struct {
	Magic   [len(Magic)]byte
	Version uint32
	// HeadSum is the CRC-32C of the rest of the header and the summary, and BodySum of all that follows.
	HeadSum uint32
	BodySum uint64
	Columns int64
	Sizes   [sectionCount]int64
}

const (
	headerSize   = int(unsafe.Sizeof(header{}))
	headSumStart = int(unsafe.Offsetof(header{}.BodySum))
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
func (g *Graph) sections(summary *[]byte, classes *texts) [sectionCount]section {
	return [...]section{
		array[byte]{summary},
		array[int64]{&g.starts}, array[int32]{&g.ends},
		array[int64]{&g.ids.starts}, array[byte]{&g.ids.bytes}, array[int32]{&g.ids.sorted},
		array[int64]{&g.features.Starts}, array[int32]{&g.features.Indices}, array[float32]{&g.features.Values},
		array[int32]{&g.labels}, array[int64]{&classes.starts}, array[byte]{&classes.bytes},
		array[Role]{(*[]Role)(&g.split)},
		array[int64]{&g.featureNames.starts}, array[byte]{&g.featureNames.bytes},
		array[int64]{&g.attributeNames.starts}, array[byte]{&g.attributeNames.bytes},
		array[int64]{&g.attributes.starts}, array[byte]{&g.attributes.bytes},
	}
}

func padding(size int) int { return -size & (alignment - 1) }

// Encode returns the graph in the native format. It reads from g's memory and copies none of it.
// Equal graphs give equal bytes.
func (g *Graph) Encode() *io.SectionReader {
	classes := packTexts(g.classes)
	summary, _ := json.Marshal(g.Summary()) // its one float is finite, so this cannot fail
	head := header{Magic: [len(Magic)]byte([]byte(Magic)), Version: formatVersion, Columns: int64(g.features.Columns)}
	file := pieces{unsafe.Slice((*byte)(unsafe.Pointer(&head)), headerSize)}
	size := headerSize
	for i, s := range g.sections(&summary, &classes) {
		data := s.bytes()
		head.Sizes[i] = int64(len(data))
		file = append(file, data, make([]byte, padding(len(data))))
		size += len(data) + padding(len(data))
	}
	var bodySum uint32
	for _, piece := range file[2:] {
		bodySum = crc32.Update(bodySum, castagnoli, piece)
	}
	head.BodySum = uint64(bodySum)
	head.HeadSum = crc32.Update(crc32.Checksum(file[0][headSumStart:], castagnoli), castagnoli, summary)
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

// Bytes returns the memory that the graph's arrays take.
func (g *Graph) Bytes() int64 {
	var total int64
	for _, s := range g.sections(new([]byte), new(texts)) {
		total += int64(len(s.bytes()))
	}
	return total
}
