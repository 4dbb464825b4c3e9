package numpy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// A dtype is the type of an array's elements.
type dtype struct {
	code      string // NumPy's, without the byte order: "f4", "U12"
	size      int    // in bytes
	bigEndian bool
}

// wideners holds, for each type of number, the function that converts it to float64.
var wideners = map[string]func(dst []float64, src []byte){
	"b1": widen[uint8],
	"u1": widen[uint8], "u2": widen[uint16], "u4": widen[uint32], "u8": widen[uint64],
	"i1": widen[int8], "i2": widen[int16], "i4": widen[int32], "i8": widen[int64],
	"f2": widenHalves, "f4": widen[float32], "f8": widen[float64],
}

// pickled is the type of Python objects. They have no size, so such an array is counted in bytes.
var pickled = dtype{code: "O", size: 1}

var dtypePattern = regexp.MustCompile(`^([<>|=]?)([biufSU])([1-9]\d{0,5})$`)

func parseDtype(descr string) (dtype, error) {
	if strings.HasPrefix(strings.TrimLeft(descr, "<>|="), "O") {
		return pickled, nil
	}
	if match := dtypePattern.FindStringSubmatch(descr); match != nil {
		size, _ := strconv.Atoi(match[3]) // the pattern vouches for it
		if match[2] == "U" {
			size *= utf8.UTFMax
		}
		t := dtype{code: match[2] + match[3], size: size, bigEndian: match[1] == ">"}
		if t.kind() == 'S' || t.kind() == 'U' || wideners[t.code] != nil {
			return t, nil
		}
	}
	return dtype{}, fmt.Errorf("the array has dtype %.20q; bools, integers, floats of up to 64 bits and strings are read", descr)
}

// kind returns the letter of the code, or 0 for the zero dtype.
func (t dtype) kind() byte {
	if t.code == "" {
		return 0
	}
	return t.code[0]
}

// decodeNumbers converts the elements in src, which it may change.
func (t dtype) decodeNumbers(dst []float64, src []byte) {
	if t.bigEndian {
		for element := range slices.Chunk(src, t.size) {
			slices.Reverse(element)
		}
	}
	wideners[t.code](dst, src)
}

// decodeText converts one element, which it may change. A number becomes its digits.
func (t dtype) decodeText(element []byte) string {
	switch t.kind() {
	case 'S':
		return string(bytes.TrimRight(element, "\x00"))
	case 'U':
		return t.decodeUTF32(element)
	}
	var x [1]float64
	t.decodeNumbers(x[:], element)
	switch t.code { // a float64 would round these
	case "i8":
		return strconv.FormatInt(view[int64](element)[0], 10)
	case "u8":
		return strconv.FormatUint(view[uint64](element)[0], 10)
	default:
		return strconv.FormatFloat(x[0], 'f', -1, 64)
	}
}

func (t dtype) decodeUTF32(element []byte) string {
	var order binary.ByteOrder = binary.LittleEndian
	if t.bigEndian {
		order = binary.BigEndian
	}
	characters := (len(bytes.TrimRight(element, "\x00")) + utf8.UTFMax - 1) / utf8.UTFMax
	var text strings.Builder
	text.Grow(characters)
	for i := range characters {
		text.WriteRune(rune(order.Uint32(element[i*utf8.UTFMax:])))
	}
	return text.String()
}

type number interface {
	uint8 | uint16 | uint32 | uint64 | int8 | int16 | int32 | int64 | float32 | float64
}

func sizeOf[E number | bool]() int { return int(unsafe.Sizeof(*new(E))) }

// view returns the memory of s as elements of another type, for which it must be aligned. Like
// the native format, it takes the machine to be little-endian.
func view[To, From number | bool](s []From) []To {
	size := len(s) * sizeOf[From]()
	if size == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(&s[0])), size/sizeOf[To]())
}

func widen[N number](dst []float64, src []byte) {
	for i, x := range view[N](src)[:len(dst)] {
		dst[i] = float64(x)
	}
}

// widenHalves converts IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction.
func widenHalves(dst []float64, src []byte) {
	for i, bits := range view[uint16](src) {
		exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
		var x float64
		switch {
		case exponent == 0:
			x = fraction * 0x1p-24
		case exponent < 0x1f:
			x = (0x400 + fraction) * 0x1p-25 * float64(int64(1)<<exponent)
		case fraction == 0:
			x = math.Inf(1)
		default:
			x = math.NaN()
		}
		if bits>>15 != 0 {
			x = -x
		}
		dst[i] = x
	}
}
