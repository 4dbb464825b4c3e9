package tensor

import (
	"encoding/binary"
	"math"
)

// An elementType is a type of entry, under its name in safetensors.
type elementType string

const (
	f64  elementType = "F64"
	f32  elementType = "F32"
	f16  elementType = "F16"
	bf16 elementType = "BF16"
	u8   elementType = "U8"
)

// floats has the types that a weight may have.
var floats = map[elementType]struct {
	size int
	read func([]byte) float32
}{
	f64:  {8, func(b []byte) float32 { return float32(math.Float64frombits(binary.LittleEndian.Uint64(b))) }},
	f32:  {4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
	f16:  {2, func(b []byte) float32 { return fromHalf(binary.LittleEndian.Uint16(b)) }},
	bf16: {2, func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) }},
}

// fromHalf widens an IEEE 754 binary16.
func fromHalf(h uint16) float32 {
	const exponent = 0x7c00
	sign, rest := uint32(h&0x8000)<<16, uint32(h&0x7fff)<<13
	if h&exponent == exponent { // infinity or NaN
		return math.Float32frombits(sign | 0xff<<23 | rest)
	}
	return math.Float32frombits(sign|rest) * 0x1p112 // the exponents' biases are 127 and 15
}
