//go:build ignore

// Gen writes the AVX2 kernels of package simd.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	addRows("addRowsAVX2", "func(dst, table []float64, rows []int32)", false)
	addRows("addScaledRowsAVX2", "func(dst, table []float64, rows []int32, scales []float64)", true)
	next("nextAVX2", "func(plus, minus []float32, low, high, bar float32) int", false)
	next("nextWithOffsetAVX2", "func(plus, minus, offsetPlus, offsetMinus []float32, low, high, bar float32) int", true)
	gapRange("rangeAVX2", "func(plus, minus []float32) (low, high float32)")
	Generate()
}

func base(name string) reg.Register   { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

// addRows keeps a strip of dst in registers while it passes over the rows, widest strips first.
func addRows(name, signature string, scaled bool) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
	dst, table, rows, count, left := base("dst"), base("table"), base("rows"), length("rows"), length("dst")
	var scales reg.Register
	if scaled {
		scales = base("scales")
	}
	stride := GP64()
	MOVQ(left, stride)
	SHLQ(U8(3), stride)

	for _, vectors := range []int{8, 4, 2, 1} {
		strip, row, store, done := label("strip", vectors), label("row", vectors), label("store", vectors), label("done", vectors)
		Label(strip)
		CMPQ(left, U8(4*vectors))
		JB(LabelRef(done))
		sums := make([]reg.VecVirtual, vectors)
		for j := range sums {
			sums[j] = YMM()
			VMOVUPD(Mem{Base: dst, Disp: 32 * j}, sums[j])
		}
		i := GP64()
		XORQ(i, i)

		Label(row)
		CMPQ(i, count)
		JAE(LabelRef(store))
		at := GP64()
		MOVLQSX(Mem{Base: rows, Index: i, Scale: 4}, at)
		IMULQ(stride, at)
		ADDQ(table, at)
		scale := YMM()
		if scaled {
			VBROADCASTSD(Mem{Base: scales, Index: i, Scale: 8}, scale)
		}
		for j, sum := range sums {
			var term Op = Mem{Base: at, Disp: 32 * j}
			if scaled {
				product := YMM()
				VMULPD(term, scale, product)
				term = product
			}
			VADDPD(term, sum, sum)
		}
		INCQ(i)
		JMP(LabelRef(row))

		Label(store)
		for j, sum := range sums {
			VMOVUPD(sum, Mem{Base: dst, Disp: 32 * j})
		}
		ADDQ(U32(32*vectors), dst)
		ADDQ(U32(32*vectors), table)
		SUBQ(U8(4*vectors), left)
		JMP(LabelRef(strip))
		Label(done)
	}
	VZEROUPPER()
	RET()
}

func label(name string, vectors int) string { return fmt.Sprint(name, vectors) }

// next tests 16 entries a pass. The length must be a positive multiple of 16.
func next(name, signature string, withOffset bool) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
	plus, minus, count := base("plus"), base("minus"), length("plus")
	var offsetPlus, offsetMinus reg.Register
	if withOffset {
		offsetPlus, offsetMinus = base("offsetPlus"), base("offsetMinus")
	}
	low, high, bar := broadcast("low"), broadcast("high"), broadcast("bar")
	i := GP64()
	XORQ(i, i)

	Label("block")
	masks := []reg.GPVirtual{GP64(), GP64()}
	for j, mask := range masks {
		x, bound := gap(plus, minus, i, 32*j), YMM()
		VMULPS(x, low, bound)
		VMULPS(x, high, x)
		VMINPS(x, bound, bound)
		if withOffset {
			VADDPS(gap(offsetPlus, offsetMinus, i, 32*j), bound, bound)
		}
		const lessOrEqual = 2
		VCMPPS(U8(lessOrEqual), bar, bound, bound)
		VMOVMSKPS(bound, mask.As32())
	}
	SHLQ(U8(8), masks[1])
	ORQ(masks[1], masks[0])
	JNZ(LabelRef("found"))
	ADDQ(U8(16), i)
	CMPQ(i, count)
	JB(LabelRef("block"))
	JMP(LabelRef("done"))

	Label("found")
	BSFQ(masks[0], masks[0])
	ADDQ(masks[0], i)
	Label("done")
	VZEROUPPER()
	Store(i, ReturnIndex(0))
	RET()
}

// gapRange takes 16 entries a pass. The length must be a positive multiple of 16.
func gapRange(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
	plus, minus, count := base("plus"), base("minus"), length("plus")
	i := GP64()
	XORQ(i, i)
	low, high := gap(plus, minus, i, 0), gap(plus, minus, i, 0)

	Label("block")
	first, second, lower := gap(plus, minus, i, 0), gap(plus, minus, i, 32), YMM()
	VMINPS(first, second, lower)
	VMAXPS(first, second, second)
	VMINPS(lower, low, low)
	VMAXPS(second, high, high)
	ADDQ(U8(16), i)
	CMPQ(i, count)
	JB(LabelRef("block"))

	lowest, highest := reduce(low, VMINPS), reduce(high, VMAXPS)
	VZEROUPPER()
	Store(lowest, Return("low"))
	Store(highest, Return("high"))
	RET()
}

// reduce folds the eight lanes of x into the lowest.
func reduce(x reg.VecVirtual, fold func(...Op)) reg.Register {
	other := XMM()
	VEXTRACTF128(U8(1), x, other)
	fold(other, x.AsX(), x.AsX())
	for _, swap := range []U8{0b01001110, 0b10110001} {
		VPERMILPS(swap, x.AsX(), other)
		fold(other, x.AsX(), x.AsX())
	}
	return x.AsX()
}

func gap(plus, minus, i reg.Register, disp int) reg.VecVirtual {
	x := YMM()
	VMOVUPS(Mem{Base: plus, Index: i, Scale: 4, Disp: disp}, x)
	VSUBPS(Mem{Base: minus, Index: i, Scale: 4, Disp: disp}, x, x)
	return x
}

func broadcast(name string) reg.VecVirtual {
	x := YMM()
	VBROADCASTSS(Load(Param(name), XMM()), x)
	return x
}
