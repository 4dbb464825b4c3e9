package numpy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const (
	arrayMagic = "\x93NUMPY"
	// maxHeaderBytes is the limit that NumPy itself sets.
	maxHeaderBytes = 10_000
)

// A Header opens a .npy file and describes its array. NumPy writes it as a Python dictionary.
type Header struct {
	Shape   Shape
	dtype   dtype
	fortran bool // the first index varies fastest
}

// IsText reports whether the elements are strings.
func (h Header) IsText() bool { return h.dtype.kind() == 'S' || h.dtype.kind() == 'U' }

// IsBool reports whether the elements are bools.
func (h Header) IsBool() bool { return h.dtype.kind() == 'b' }

// IsPickled reports whether the elements are Python objects.
func (h Header) IsPickled() bool { return h.dtype == pickled }

var (
	descrEntry   = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([^'"]*)['"]`)
	fortranEntry = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeEntry   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\sL,]*)\)`)

	errTruncatedHeader = errors.New("the array is truncated within its header")
)

// readHeader leaves r at the array's first element.
func readHeader(r io.Reader) (Header, error) {
	var opening [len(arrayMagic) + 2]byte
	if _, err := io.ReadFull(r, opening[:]); err != nil || string(opening[:len(arrayMagic)]) != arrayMagic {
		return Header{}, errors.New("not an array in NumPy's .npy format")
	}
	var length [4]byte
	lengthField := length[:]
	switch version := opening[len(arrayMagic)]; version {
	case 1:
		lengthField = length[:2]
	case 2, 3:
	default:
		return Header{}, fmt.Errorf("the array has .npy version %d; versions 1 to 3 are read", version)
	}
	if _, err := io.ReadFull(r, lengthField); err != nil {
		return Header{}, errTruncatedHeader
	}
	size := binary.LittleEndian.Uint32(length[:])
	if size > maxHeaderBytes {
		return Header{}, fmt.Errorf("the array's header claims to be %d bytes long; the limit is %d", size, maxHeaderBytes)
	}
	text := make([]byte, size)
	if _, err := io.ReadFull(r, text); err != nil {
		return Header{}, errTruncatedHeader
	}
	return parseHeader(strings.TrimSpace(string(text)))
}

func parseHeader(text string) (h Header, err error) {
	descr, fortran, dims := descrEntry.FindStringSubmatch(text), fortranEntry.FindStringSubmatch(text), shapeEntry.FindStringSubmatch(text)
	if descr == nil || fortran == nil || dims == nil {
		return h, fmt.Errorf("the header does not describe a plain array: %.80q", text)
	}
	// Python 2 wrote an L after long integers.
	for _, field := range strings.FieldsFunc(dims[1], func(c rune) bool { return c < '0' || c > '9' }) {
		length, err := strconv.Atoi(field)
		if err != nil {
			return h, fmt.Errorf("the header claims %.40s elements, which no file holds", field)
		}
		h.Shape = append(h.Shape, length)
	}
	h.fortran = fortran[1] == "True"
	h.dtype, err = parseDtype(descr[1])
	return h, err
}

// encodeHeader returns a version 1 header for an array in C order, padded as NumPy pads it.
func encodeHeader(descr string, s Shape) []byte {
	const opening, alignment = arrayMagic + "\x01\x00", 64
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %v, }", descr, s)
	text += strings.Repeat(" ", -(len(opening)+2+len(text)+1)&(alignment-1)) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(opening), uint16(len(text))), text...)
}

// A Shape holds an array's length along each axis.
type Shape []int

// String returns the shape as Python writes it.
func (s Shape) String() string {
	if len(s) == 1 {
		return fmt.Sprintf("(%d,)", s[0])
	}
	return strings.NewReplacer("[", "(", "]", ")", " ", ", ").Replace(fmt.Sprint([]int(s)))
}

// elements returns the product of the lengths as a float, which a false header cannot overflow.
func (s Shape) elements() float64 {
	product := 1.0
	for _, length := range s {
		product *= float64(length)
	}
	return product
}
