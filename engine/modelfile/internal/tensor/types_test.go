package tensor

import (
	"math"
	"testing"
)

func TestFromHalf(t *testing.T) {
	for half, want := range map[uint16]float64{
		0x0000: 0, 0x8000: math.Copysign(0, -1), 0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504,
		0x0400: 0x1p-14, 0x0001: 0x1p-24, 0x83ff: -1023 * 0x1p-24, 0x7c00: math.Inf(1), 0xfc00: math.Inf(-1),
	} {
		if got := fromHalf(half); math.Float32bits(got) != math.Float32bits(float32(want)) {
			t.Errorf("fromHalf(%#04x) = %v, want %v", half, got, want)
		}
	}
}
